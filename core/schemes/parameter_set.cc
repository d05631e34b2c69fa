// The published generators of each parameter set: from the SIKE specification,
// and for 2016 from Costello, Longa and Naehrig.

#include "core/schemes/parameter_set.h"

namespace isokex {

// clang-format off
constinit const ParameterSet kP434 = {
    .name = "p434",
    .family = Family::kPlain,
    .e2 = 216,
    .e3 = 137,
    .elligator_u = 2,
    .message_bytes = 16,
    .bases = {
      TripleWords{{
         {Hex("3ccfc5e1f050030363e6920a0f7a4c6c71e63de63a0e6475af621995705f7c84"
              "500cb2bb61e950e19eab8661d25c4a50ed279646cb48"),
          Hex("1ad1c1cae7840edda6d8a924520f60e573d3b9dfac6d189941cb22326d284a88"
              "16cc4249410fe80d68047d823c97d705246f869e3ea50")},
         {Hex("c7461738340efcf09ce388f666eb38f7f3afd42dc0b664d9f461f31aa2edc6b4"
              "ab71bd42f4d7c058e13f64b237ef7ddd2abc0deb0c6c"),
          Hex("25de37157f50d75d320dd0682ab4a67e471586fbc2d31aa32e6957fa2b2614c4"
              "cd40a1e27283eaaf4272ae517847197432e2d61c85f5")},
         {Hex("f37ab34ba0cead94f43cdc50de06ad19c67ce4928346e829cb92580da84d7c36"
              "506a2516696bbe3aeb523ad7172a6d239513c5fd2516"),
          Hex("196ca2ed06a657e90a73543f3902c208f410895b49cf84cd89be9ed6e4ee7e8d"
              "f90b05f3fdb8bdfe489d1b3558e987013f9806036c5ac")},
      }},
      TripleWords{{
         {Hex("8664865ea7d816f03b31e223c26d406a2c6cd0c3d667466056aae85895ec3736"
              "8bfc009dfafcb3d97e639f65e9e45f46573b0637b7a9"),
          Hex("0")},
         {Hex("12e84d7652558e694bf84c1fbdaaf99b83b4266c32ec65b10457bcaf94c63eb0"
              "63681e8b1e7398c0b241c19b9665fdb9e1406da3d3846"),
          Hex("0")},
         {Hex("1cd28597256d4ffe7e002e87870752a8f8a64a1cc78b5a2122074783f51b4fde"
              "90e89c48ed91a8f4a0ccbacbfa7f51a89ce518a52b76c"),
          Hex("147073290d78dd0cc8420b1188187d1a49dbfa24f26aad46b2d9bb547dbb6f63"
              "a760ecb0c2b20be52fb77bd2776c3d14bcbc404736ae4")},
      }},
    },
    .subfield_bases = {&kP434Compressed.bases[0], &kP434.bases[1]},
};

constinit const ParameterSet kP503 = {
    .name = "p503",
    .family = Family::kPlain,
    .e2 = 250,
    .e3 = 159,
    .elligator_u = 2,
    .message_bytes = 24,
    .bases = {
      TripleWords{{
         {Hex("2ed31a03825fa14bc1d92c503c061d843223e611a92d7c5fbec0f2c915ee7eee"
              "73374df6a1161ea00cdcb786155e21fd38220c3772ce670bc68274b851678"),
          Hex("1ee4e4e9448fbbab4b5baef280a99b7bf86a1ce05d55bd603c3ba9d7c08fd8de"
              "7968b49a78851ffbc6d0a17cb2fa1b57f3babef87720dd9a489b5581f915d2")},
         {Hex("325cf6a8e2c6183a8b9932198039a7f965ba8587b67925d08d809dbf9a69de1b"
              "621f7f134fa2dab82ff5a2615f92cc71419fffaaf86a290d604ab167616461"),
          Hex("3e7b0494c8e60a8b72308ae09ed34845b34ea0911e356b77a11872cf7feeff74"
              "5d98d0624097bc1ad7cd2adf7ffc2c1aa5ba3c6684b964fa555a0715e57db1")},
         {Hex("3d24cf1f347f1da54c1696442e6afc192cee5e320905e0eab3c9d3fb595ca26c"
              "154f39427a0416a9f36337354cf1e6e5aedd73df80c710026d49550ac8ce9f"),
          Hex("6869ea28e4cee05dcee8b08acd59775d03daa0dc8b094c85156c212c23c72cb2"
              "ab2d2d90d46375aa6d66e58e44f8f219431d3006fded7993f51649c029498")},
      }},
      TripleWords{{
         {Hex("32d03fd1e99ed0cb05c0707af74617cbea5ac6b75905b4b54b1b0c2d73697840"
              "155e7b1005efb02b5d02797a8b66a5d258c76a3c9ef745cece11e9a178badf"),
          Hex("0")},
         {Hex("39014a74763076675d24cf3fa28318dac75bcb04e54addc6494693f72ebb7da7"
              "dc6a3bbcd188dad5bece9d6bb4abdd05db38c5fbe52d985dcaf74422c24d53"),
          Hex("0")},
         {Hex("c1465fd048ffb8bf2158ed57f0cfff0c4d5a4397c7542d722567700fdbb8b282"
              "5cab4b725764f5f528294b7f95c17d560e25660ad3d07ab011d95b2cb522"),
          Hex("288165466888be1e78db339034e2b8c7bdf0483bfa7ab943dfa05b2d17123179"
              "16690f5e713740e7c7d4838296e67357dc34e3460a95c330d5169721981758")},
      }},
    },
    .subfield_bases = {&kP503Compressed.bases[0], &kP503.bases[1]},
};

constinit const ParameterSet kP610 = {
    .name = "p610",
    .family = Family::kPlain,
    .e2 = 305,
    .e3 = 192,
    .elligator_u = 5,
    .message_bytes = 24,
    .bases = {
      TripleWords{{
         {Hex("1b368bc6019b46cd802129209b3e65b98bc64a92bc4db2f9f3ac96b97a1b9c12"
              "4df549b528f18beecb1666d27d47530435e84221272f3a97fb80527d8f8a359f"
              "8f1598d365744ca3070a5f26c"),
          Hex("1459685dca7112d1f6030dbc98f2c9cbb41617b6ad913e6523416ccbd8ed9c78"
              "41d97df83092b9b3f2af00d62e08dad8fa743cbcccc1782be0186a3432d3c97c"
              "37ca16873bede01f0637c1aa2")},
         {Hex("25da39ec90cdfb9bc0f772cda52cb8b5a9f478d7af8dbba0aeb3e52432822dd8"
              "8c38f4e3aec0746e56149f1fe89707c77f8ba4134568629724f4a8e34b06bfe5"
              "c5e66e0867ec38b283798b8a"),
          Hex("2250e1959256ae502428338cb4715399551aec78d8935b2dc73fcdcfbdb1a011"
              "8a2d3ef03489ba6f637b1c7fee7e5f31340a1a537b76b5b736b4cdd284918918"
              "e8c986fc02741fb8c98f0a0ed")},
         {Hex("1b36a006d05f9e370d5078cca54a16845b2bff737c865368707c0dbbe9f5a62a"
              "9b9c79adf11932a9fa4806210e25c92db019cc146706dfbc7fa2638ecc4343c1"
              "e390426faa7f2f07fda163fb5"),
          Hex("183c9abf2297ca69699357f58fed92553436bbeba2c3600d89522e7009d19ea5"
              "d6c18cff993aa3aa33923ed93592b0637ed0b33adf12388ae912bc4ae4749e2d"
              "f3c3292994dcf37747518a992")},
      }},
      TripleWords{{
         {Hex("1587822e647707ed4313d3be6a811a694fb201561111838a0816bfb5dec625d2"
              "3772de48a26d78c04eeb26ca4a571c67ce4dc4c620282876b2f2fc2633ca548c"
              "3ab0c45cc991417a56f7fefeb"),
          Hex("0")},
         {Hex("14e647cb19b7eaaac640a9c26b9c26db7deda8fc9399f4f8ce620d2b2200480f"
              "4338755ae16d0e090f15ea1882166836a478c6e161c938e4eb8c2dd779b45ffd"
              "d17dcdf158af48de126b3a047"),
          Hex("0")},
         {Hex("1db73bc2de666d24e59af5e23b79251ba0d189629ef87e56c38778a448face31"
              "2d08edfb876c3fd45ecf3746d96e2cadbba08b1a206c47ddd93137059e34c90e"
              "2e42e10f30f6e5f52ded74222"),
          Hex("1b2c30180daf5d91871555ce8efec76a4d521f877b754311228c7180a3e2318b"
              "4e7a00341ff99f34e35bf7a1053ca76fd77c0afae38e2091862ab4f1dd4c8d9c"
              "83de37acba6646edb4c238b48")},
      }},
    },
    .subfield_bases = {&kP610Compressed.bases[0], &kP610.bases[1]},
};

constinit const ParameterSet kP751 = {
    .name = "p751",
    .family = Family::kPlain,
    .e2 = 372,
    .e3 = 239,
    .elligator_u = 4,
    .message_bytes = 32,
    .bases = {
      TripleWords{{
         {Hex("4514f8cc94b140f24874f8b87281fa6004ca5b3637c68ac0c0bdb29838051f38"
              "5fbbcc300bbb24bfbbf6710d7dc8b29acb81e429bd1bd5629ad0ecad7c90622f"
              "6bb801d0337ee6bc78a7f12fdcb09decfae8bfd643c89c3bac1d87f8b6fa"),
          Hex("158abf500b5914b3a96ced5fdb37d6dd925f2d6e4f7fea3cc16e108575407773"
              "7ea6f8cc74938d971da289dcf2435bcac1897d2627693f9bb167dc01be34ac49"
              "4c60b8a0f65a28d7a31ea0d54640653a8099ce5a84e4f0168d818af02041")},
         {Hex("1723d2bfa01a78bf4e39e3a333f8a7e0b415a17f208d3419e7591d59d8abdb7e"
              "e6d2b2dfcb21ac29a40f837983c0f057fd041ad93237704f1597d87f074f6829"
              "61a38b5489d1019924f8a0ef5e4f1b2e64a7ba536e219f5090f76276290e"),
          Hex("2569d7eafb6c60b244ef49e05b5e23f73c4f44169a7e02405e90ceb680cb0756"
              "054ac0e3dce95e2950334262cc973235c2f87d89500bcd465b078bd0debdf322"
              "a2f86aedfdcfee65c09377efba0c5384dd837bedb710209fbc8ddb8c35c7")},
         {Hex("6066e07f3c0d964e8bc963519fac8397df477aea9a067f3be343bc53c883af29"
              "ccf008e5a30719a29357a8c33eb3600cd078af1c40ed5792763a4d213ebde44c"
              "c623195c387e0201e7231c529a15af5ab743ee9e7c9c37af3051167525bb"),
          Hex("50e30c2c06494249bc4a144eb5f31212bd05a2af0cb3064c322fc3604fc5f5fe"
              "3a08fb3a02b05a48557e15c992254ffc8910b72b8e1328b4893cdcfbfc003878"
              "881ce390d909e39f83c5006e0ae979587775443483d13c65b107fada5165")},
      }},
      TripleWords{{
         {Hex("605d4697a245c394b98024a5554746dc12ff56d0c6f15d2f48123b6d9c498eee"
              "98e8f7cd6e216e2f1ff7ce0c969cca29caa2faa57174ef985ac0a50426001876"
              "0e9fdf67467e20c13982ff5b49b8beab05f6023af873f827400e453432fe"),
          Hex("0")},
         {Hex("5bf9544781803cbd7e0ea8b96d934c5cbca970f9cc327a0a7e4dad931ec29baa"
              "8a854b8a9fde5409af96c5426fa375d99c68e9ae714172d7f04502d45307fa48"
              "39f39a28338bbafd54a461a535408367d5132e6aa0d3da6973360f8cd0f1"),
          Hex("0")},
         {Hex("55e5124a05d4809585f67fe9ea1f02a06cd411f38588bb631bf789c3f98d1c33"
              "25843bb53d9b011d8bd1f682c0e4d8a5e723364364e40dad1b7a476716ac7d1b"
              "a705ccdd680bfd4fe4739cc21a9a59ed544b82566bf633e8950186a79fe3"),
          Hex("5ac57eafd6cc7569e8b53a148721953262c5b404c143380adcc184b6c21f0caf"
              "e095b7e9c79ca88791f9a72f1b2f3121829b2622515b694a16875ed637f421b5"
              "39e66f2fef1ce8dcefc8aea608055e9c44077266ab64611bf851ba06c821")},
      }},
    },
    .subfield_bases = {&kP751Compressed.bases[0], &kP751.bases[1]},
};

constinit const ParameterSet kP434Compressed = {
    .name = "p434_compressed",
    .family = Family::kCompressed,
    .e2 = 216,
    .e3 = 137,
    .elligator_u = 2,
    .message_bytes = 16,
    .ephemeral_bits = 215,
    .bases = {
      TripleWords{{
         {Hex("2f757834ca38e9a149ee9aa469f5f7044f21e0ffc2212177c82d7c3d452068f1"
              "559130263ce33e3bed841e332d937fab2bc089e57bda"),
          Hex("123ee239322133d147deeb520b4a0aac93ccd6e3505f6b8b5e30795a01c01ee1"
              "185cbf10f5a9420e1aa3eaf6013ff0232202a614d2ae")},
         {Hex("1f23cf1b907edebdb6bc4ab18c1e62ca20ea3437d5d58ec34981f17d2cfaec24"
              "4241d8494af8ac8c1a359a0ba41676f2e0b4d0605c092"),
          Hex("98667831535e5e02562db217bd86f84b9830aad60641454ae862502180913e17"
              "98d613d596760ae93f0c143fd6438e99d2a501379355")},
         {Hex("98a2f720085c56a0bee73ec958da5ee05c6c4e99e0c500c7c2edff10a43356ff"
              "83f1d082b5cf6d37f0bf7857671178fa05e09636f391"),
          Hex("1e1e1ad8568a69c98e3056bccf9d30b173824682af0462e0da7666626e399e42"
              "8e8737cbe44e6a8c045332e6935c269b709f31dd34330")},
      }},
      TripleWords{{
         {Hex("f71fb8fc6f964822d12d074481812956404096d7a1b9f6a36cd0dac0ba3a0d05"
              "fef8de7c9349a293aa509f917803b3312818e432a58c"),
          Hex("22d55e6bb29677f76c41a57a67c327af70e7032ddc3fbe5988d76982e32acdbb"
              "e9af02efc1e0e7ead887a8c19b849170e15e7aa0d797e")},
         {Hex("f71fb8fc6f964822d12d074481812956404096d7a1b9f6a36cd0dac0ba3a0d05"
              "fef8de7c9349a293aa509f917803b3312818e432a58c"),
          Hex("6c9405c49dced859bbc2a1ea42400cf4e07fe7aeaa81828e9044ad1cd5324416"
              "50fd103e1f18152778573e647b6e8f1ea1855f28681")},
         {Hex("1606c450113a835a7a52f6a6a70c86d9225ddb1d8a858748bf544890b1610299"
              "bff5f715d56438d0c69fa211284a8149c3edfb42c18fd"),
          Hex("0")},
      }},
    },
    .subfield_bases = {&kP434Compressed.bases[0], &kP434.bases[1]},
};

constinit const ParameterSet kP503Compressed = {
    .name = "p503_compressed",
    .family = Family::kCompressed,
    .e2 = 250,
    .e3 = 159,
    .elligator_u = 2,
    .message_bytes = 24,
    .ephemeral_bits = 250,
    .bases = {
      TripleWords{{
         {Hex("1b3b05b5b16ab751539381bc40c380bbca4c51f83be1a133c120ff512af82fd1"
              "b48dc301a68cbf26cb9cb9168276922641449a235ef7de9ebe4bf6195ae5bc"),
          Hex("8eb09019a3b1e83624f58a80a2f3b0dcc51ccad5e184b9ae75909cf081d4905b"
              "1da2cc0fcaa5534e63cf4376017f91b04770db0747bde00d867812667c39d")},
         {Hex("127e2a93acc146dbaff1736c05a6abc1d7a2047acac67d8376664f752bf0c165"
              "bc83591a13345294684ca7905472fb7b42cf74279a103c1160a9079897f7fe"),
          Hex("1d4e448a987a387135e53ae756d50bfe338041156e468df8496fac2fee3159d5"
              "4e45a77375ee61ce7a424dedf5e8cd76be3081ea3a0f82adf1dc7a27fed74")},
         {Hex("1ed5a3856af031a9f37c2b74301ab48806000b840b5ed2ce216dda4ba4e182fa"
              "9c323a470100de379c00923a7a6773f2cfdde9fb645fc3989dbc053d8e2c7d"),
          Hex("948fcdc0efc46b38b8f7ed2cb5680ad864615302c29d918e2efd2d317db130ac"
              "1badcacc460e7b9888640b304ff9e0d0fa616be343270af1d8be1829461eb")},
      }},
      TripleWords{{
         {Hex("3baa0e33084960851b2bb68cf94538c43cfa2b2b296274cd9152844b843fcef1"
              "2839e7e2ad41a90134a0dec1d94b530fb5a80fddae6368c29e5cf843265ab3"),
          Hex("29ece7e26371d6655304a6b910da930db682f5b3d1c4c529677609035c8d78df"
              "285757cb2575fcd2eec2fb7edc995788693e21ce005b62e8a8c2cb75a3b01f")},
         {Hex("3baa0e33084960851b2bb68cf94538c43cfa2b2b296274cd9152844b843fcef1"
              "2839e7e2ad41a90134a0dec1d94b530fb5a80fddae6368c29e5cf843265ab3"),
          Hex("167a0d5f1dac47faf2c2172166ca3d0de573d2c7acb8e9e9a0e5d11eb55a27cc"
              "d7a8a834da8a032d113d04812366a87796c1de31ffa49d17573d348a5c4fe0")},
         {Hex("264cbc7895ff5beed9e74868e7c16a90c73fff80f0e8a0e806bc315c24ba51ae"
              "9a3420a8c0ff491c72ec37911ad5d091dbb1fc9fcf2360ad730eded5b4f2e1"),
          Hex("0")},
      }},
    },
    .subfield_bases = {&kP503Compressed.bases[0], &kP503.bases[1]},
};

constinit const ParameterSet kP610Compressed = {
    .name = "p610_compressed",
    .family = Family::kCompressed,
    .e2 = 305,
    .e3 = 192,
    .elligator_u = 5,
    .message_bytes = 24,
    .ephemeral_bits = 299,
    .bases = {
      TripleWords{{
         {Hex("181858998c9aa9597f380dc28abf6173f83f84a8fd45b0205b42bceffeb609f1"
              "1b084205ec9f17599b72156752be0d8931686bfb9a6582ee8d23460dedf110bc"
              "4e0e92734cec7d75ec902001d"),
          Hex("1d339c0ce6b50439456960903a352b207bdbf7ed2188d1f242d8f96be97dc4fd"
              "ab9fe77a7cb98619f53292b44ebe7e26a0344e8e3e184b43578ce0dca512d5d0"
              "89efe77d25dcdf3b81c74b30")},
         {Hex("1aaaf04fffa0e920a9d57b705a019428fcdc7519ad382a3c2452c47cb0958477"
              "dda6d112f803f0b0f93c1189a79dc856f653263e111a35c21d5a9ff833915f8a"
              "6aeaba65b1d4949e2c555b554"),
          Hex("32b70a9ec1ed3130313feb141828f3659af973ac42ac8c4efa89ac250a5c978c"
              "29da9d071606eafebfdbd97a53548df9b5b860c2aaef8403cf021dcec87ee0c5"
              "12f5d9acbeecb66c11e5afe7")},
         {Hex("13979f57af9d5e76765cd95cf685be36d3f3ea6dbadaaa9f16ee7cc741f593a2"
              "fbcd5d24b09aecb20256455e0da41ca942224b06103ad1b10267abc590ab8d90"
              "e8cda39734ab33cfabb3ac133"),
          Hex("1bb80fa134385e8fa1abb9587609f59c2bb8955056bf18460451d86cdebf0b1a"
              "e5199f138493f5016e5c22740640452511a4e3a1f3eda6aa5ed0d3ac37615e26"
              "ab80f6df22b656dcba22838c1")},
      }},
      TripleWords{{
         {Hex("56dae1de4a1965947d689c6d0f08f04134f8c8d11cd3f93868e827df93c580bd"
              "f781ed32a38927521b638ccc4e946aefb179ebb0b0f185bd80097afe4242c7be"
              "b46ab1bac8fb3ae911a231d2"),
          Hex("c193156a8aa1aa9efc29b43c325a9bdfa0cf7f6abadcd916228702736ff7f11f"
              "c969eda6dcb3ad02a97bf7d35113f2496f64ec6810fb1136f9abac797670280e"
              "6b6b6c0f730ba76a863f636a")},
         {Hex("56dae1de4a1965947d689c6d0f08f04134f8c8d11cd3f93868e827df93c580bd"
              "f781ed32a38927521b638ccc4e946aefb179ebb0b0f185bd80097afe4242c7be"
              "b46ab1bac8fb3ae911a231d2"),
          Hex("1ba6391fdf6ee662355be24507ffb171a6ff4a5bfe00ae62ee208f73841805cc"
              "8e0f0c287914e52fd5684082caeec0db6909b1397ef04eec906545386898fd7f"
              "1949493f08cf4589579c09c95")},
         {Hex("1797211f860c72269af31332523e005da5d6e2fa48227319beec8955a8e3eca2"
              "3c590735a275d333351d1bd7c41d5b2a52ac5b7584d9a17d8e0aa956e1c47b32"
              "0ec98b946dcf3f899802b26a"),
          Hex("0")},
      }},
    },
    .subfield_bases = {&kP610Compressed.bases[0], &kP610.bases[1]},
};

constinit const ParameterSet kP751Compressed = {
    .name = "p751_compressed",
    .family = Family::kCompressed,
    .e2 = 372,
    .e3 = 239,
    .elligator_u = 4,
    .message_bytes = 32,
    .ephemeral_bits = 376,
    .bases = {
      TripleWords{{
         {Hex("2daa34e43b704940549a6bd34f336869e9e39594567dc5d1d11473a0905ef38a"
              "10fc52bcce8c6626db3a14473a2dabc9a0ae65635619590e3739aec257278d27"
              "a1842dcf41daab8c9dc1785e4b51bdc11212a65daaf6413e0b4b01424d5d"),
          Hex("7c5ad0c24608f54e811a18b6c2c38fb00a8f10fbc51ab3c3b016a98367cb1ce8"
              "9fc125831109517f405517f588ffcb221d8683750f2d59c8d8a4a35d14ba6b89"
              "4515bd7e8565cd5f779faffb24c27c9e87ffd650ef5d6b1a59d62367e02")},
         {Hex("2f429823758da73cc0813c8d2a155539422cc3626f960894a5f0c80eb8162757"
              "bb4f9973b0ad3be80434d2f2274bb2b67382e963f75d095a7f4b2117d03587a0"
              "253abfece7dac3d05ef9b771d1aef9ca904cedbfe5dd06bdb9721b084f9f"),
          Hex("1ef0f6acd9206bd571762e80c1ca9a70620469cb8674dc960daa92b8dbf43567"
              "47c98cf6cf5fc3868d66a81c8770d1ff1e2464e8d16232e0f2ab97a4502523e8"
              "6e45695747d7549de8dce950c871422f4ad1c910b7289d03afdf60f82f6")},
         {Hex("1f0cfc5861693969f69e0bb690db3f6f7028ccb78eee62759e5494cf24dd0073"
              "92d4526946db5b8561929b49996dd22b1ae8d8d7f05f9bec60f6750b56a077f5"
              "066ed3c9f67c89dbe517b99f7a175868ad6e192470e618fbed50f5eddd87"),
          Hex("15fd8097aca69ab4f1406445749e9743f4401a40e03bad039aa3e55803ac88e8"
              "d7ae9acb6068105ad134e03279151a1be24582cef06503295ceb3f278799d02e"
              "3c8ee0eb62bebfe133f8e31f83c4b4cd60937dd1d19183a7ab9f04ff9af6")},
      }},
      TripleWords{{
         {Hex("49e719883ee7671dc6b2e480c96cf1b388893e510957a2ba76cb65916ad76751"
              "440fe9a2ed542c82b09a7e81be0697a1d7e9d6efec6619caac929bde6eb63af3"
              "79df8f290bbdae3e8ece23c125e9bab87aa5f1248050da1af4f40b74b755"),
          Hex("3f9ed27341591d5dd702cce4fcb01e8732a6f6881d1364401ea13a01327a6720"
              "d92a6d062810ec2389d3042aee763284a9f0e01df8bf822799a983967e5c11a8"
              "68e503d655453dd1486606b94d1bd783ba3e7f21929d05b00dde66ff39c5")},
         {Hex("49e719883ee7671dc6b2e480c96cf1b388893e510957a2ba76cb65916ad76751"
              "440fe9a2ed542c82b09a7e81be0697a1d7e9d6efec6619caac929bde6eb63af3"
              "79df8f290bbdae3e8ece23c125e9bab87aa5f1248050da1af4f40b74b755"),
          Hex("304702ceb5c2f0b4b99ccad5dfb666db825d662a3a34a40e79c69ceab5fc7374"
              "c1efa6f1a465f7c90cb245cd8a32bc2b560f1fe207407dd866567c6981a3ee57"
              "971afc29aabac22eb799f946b2e4287c45c180de6d62fa4ff2219900c63a")},
         {Hex("193e2242dbeffd93026070f635b47345905855c22f212e26946ed8c84dfb38c5"
              "92adc076400a788dee67d646270664d4bff778c484460250ae9305d89bf38322"
              "39b138d6d099ad26b99c5c83ce75c20cdb7f3fa01029ede53e4ab3b4dfd6"),
          Hex("0")},
      }},
    },
    .subfield_bases = {&kP751Compressed.bases[0], &kP751.bases[1]},
};

constinit const ParameterSet kP751Of2016 = {
    .name = "p751_2016",
    .family = Family::k2016,
    .e2 = 372,
    .e3 = 239,
    .elligator_u = 4,
    .bases = {
      TripleWords{{
         {Hex("3e82027a38e9429c8d36ff46bcc93fa23f89f6be06d2b1317ad90438621783fd"
              "b7a4ad3e83e86cae096d5db822c98e561e008fa0e3f3b9ac2f40c56d6fa4a58a"
              "20449af1f1335661d14ab7347693632646086ce3acd54b0346f5cce233e9"),
          Hex("0")},
         {Hex("3163d2c7be32cb76036898741f9d45c0757a65f45075571d1d8ed2b3865f5697"
              "e37566b9488e773e8d17ec4055df6059e1ff705f1c0c4653d0bf3a92905b5a75"
              "dfbb650e0ecca99e2eb548cb896c9cd9b9f7931c532ab4fcb90a331dcc16"),
          Hex("0")},
         {Hex("0"),
          Hex("5dcd3a80752b0dc0da655255d265af44e29e10e44caeb8f249956f277387f6da"
              "b2c1ad818e2c3b925823bff9bf61cd93d055e8682e4d7b1f17a219f2a98b98f4"
              "d3674368982d7e640026a587fa9e66b2dc64a0e709781f5be2f76f8c1cf3")},
      }},
      TripleWords{{
         {Hex("2f1d80ef06ef960a01ab8ff409a2f8d5bce859ed725de145fe2d525160e0a3ad"
              "8e17b9f9238cd5e69cf26df237429bd3778659023b9ecb610e30288a7770d378"
              "5aaaa4d646c576aecb94b919aeedd9e1df566c1d26d376ed2325dcc93103"),
          Hex("0")},
         {Hex("40c85452f02c78088ef407c6d2c38c8cf81c02c4e4ea27089a3a849a879636e8"
              "0d0259fea8ea0e05f992dc06416652dc8879a6fdc461349ef1cfd775888f2c87"
              "a5555b29b93a8951346b46e65112261e20a993e2d92c8912dcda2336cefc"),
          Hex("0")},
         {Hex("0"),
          Hex("12a7e267de56bc37649bd4677c289acfba710fd6b2e4cfc8d9e0a14e804272df"
              "63558cf724919afdca5ca025cd23845806af644a79905f8471dd8464c327a1b8"
              "fec3a972c6013ffd4b59323c9fe07381c754514d1580b6db4dcea7ba2f6e")},
      }},
    },
};
// clang-format on

}  // namespace isokex
