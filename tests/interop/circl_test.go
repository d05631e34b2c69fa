// Package interop has Cloudflare's CIRCL play the other party to a real isokexd.
package interop

import (
	"bytes"
	"crypto/rand"
	"io"
	"testing"

	"github.com/cloudflare/circl/dh/sidh"
	"github.com/cloudflare/circl/kem/xwing"
)

// Each round draws fresh keys.
const rounds = 4

var primes = []struct {
	name    string
	id      uint8
	newSike func(io.Reader) *sidh.KEM
}{
	{"P434", sidh.Fp434, sidh.NewSike434},
	{"P503", sidh.Fp503, sidh.NewSike503},
	{"P751", sidh.Fp751, sidh.NewSike751},
}

type role struct {
	name    string
	variant sidh.KeyVariant
}

var (
	alice = role{"ROLE_ALICE", sidh.KeyVariantSidhA}
	bob   = role{"ROLE_BOB", sidh.KeyVariantSidhB}
)

func repeat(t *testing.T, name string, round func(*testing.T)) {
	t.Run(name, func(t *testing.T) {
		for range rounds {
			round(t)
		}
	})
}

func same(t *testing.T, what string, server, circl []byte) {
	t.Helper()
	if len(server) == 0 || !bytes.Equal(server, circl) {
		t.Errorf("%s: the server and CIRCL differ (%d and %d bytes)", what, len(server), len(circl))
	}
}

func export(key interface {
	Size() int
	Export([]byte)
}) []byte {
	out := make([]byte, key.Size())
	key.Export(out)
	return out
}

func generate(t *testing.T, id uint8, variant sidh.KeyVariant) (*sidh.PrivateKey, *sidh.PublicKey) {
	private, public := sidh.NewPrivateKey(id, variant), sidh.NewPublicKey(id, variant)
	must(t, private.Generate(rand.Reader))
	private.GeneratePublicKey(public)
	return private, public
}

func importPublic(t *testing.T, id uint8, variant sidh.KeyVariant, encoded []byte) *sidh.PublicKey {
	public := sidh.NewPublicKey(id, variant)
	must(t, public.Import(encoded))
	return public
}

// importPrivate cuts a SIKE key after k, or pads Alice's p434 key, as CIRCL needs.
func importPrivate(t *testing.T, id uint8, variant sidh.KeyVariant, raw []byte) *sidh.PrivateKey {
	private := sidh.NewPrivateKey(id, variant)
	fitted := make([]byte, private.Size())
	copy(fitted, raw)
	must(t, private.Import(fitted))
	return private
}

func exchange(t *testing.T, suite string, id uint8, ours, theirs role) {
	agree := func(private *sidh.PrivateKey, peer role, peerKey []byte) []byte {
		secret := make([]byte, private.SharedSecretSize())
		private.DeriveSecret(secret, importPublic(t, id, peer.variant, peerKey))
		return secret
	}
	private, public := generate(t, id, theirs.variant)
	pair := call(t, "GenerateKeyPair", message{Suite: suite, Role: ours.name})
	secret := agree(private, ours, pair.PublicKey)

	same(t, "ComputeSharedSecret", call(t, "ComputeSharedSecret", message{
		Suite: suite, Role: ours.name, PrivateKey: pair.PrivateKey, PeerPublicKey: export(public),
	}).SharedSecret, secret)
	accepted := call(t, "AcceptExchange", message{Suite: suite, Role: ours.name, PeerPublicKey: export(public)})
	same(t, "AcceptExchange", accepted.SharedSecret, agree(private, ours, accepted.PublicKey))

	exported := &privateKey{export(private)}
	same(t, "the public key of CIRCL's private key", call(t, "DerivePublicKey", message{
		Suite: suite, Role: theirs.name, PrivateKey: exported,
	}).PublicKey, export(public))
	same(t, "the secret of CIRCL's private key", call(t, "ComputeSharedSecret", message{
		Suite: suite, Role: theirs.name, PrivateKey: exported, PeerPublicKey: pair.PublicKey,
	}).SharedSecret, secret)
	same(t, "the secret of the server's private key", secret,
		agree(importPrivate(t, id, ours.variant, pair.PrivateKey.Raw), theirs, export(public)))
}

func TestSIDH(t *testing.T) {
	for _, prime := range primes {
		suite := "SUITE_SIDH_" + prime.name
		repeat(t, prime.name+"/server_is_alice", func(t *testing.T) { exchange(t, suite, prime.id, alice, bob) })
		repeat(t, prime.name+"/server_is_bob", func(t *testing.T) { exchange(t, suite, prime.id, bob, alice) })
	}
}

// kem is CIRCL's side of a KEM, over keys as bytes.
type kem struct {
	generate    func(t *testing.T) (private, public []byte)
	encapsulate func(t *testing.T, public []byte) (secret, ciphertext []byte)
	decapsulate func(t *testing.T, private, public, ciphertext []byte) []byte
}

func checkKEM(t *testing.T, suite string, circl kem) {
	serverDecapsulates := func(t *testing.T, private, ciphertext []byte) []byte {
		return call(t, "Decapsulate", message{
			Suite: suite, PrivateKey: &privateKey{private}, Ciphertext: ciphertext,
			// CIRCL follows the specification, in which a bad ciphertext is no error.
			ImplicitRejection: true,
		}).SharedSecret
	}

	repeat(t, suite+"/server_has_the_key", func(t *testing.T) {
		pair := call(t, "GenerateKeyPair", message{Suite: suite})
		secret, ciphertext := circl.encapsulate(t, pair.PublicKey)
		same(t, "Decapsulate", serverDecapsulates(t, pair.PrivateKey.Raw, ciphertext), secret)

		ciphertext[len(ciphertext)-1] ^= 1
		rejected := serverDecapsulates(t, pair.PrivateKey.Raw, ciphertext)
		same(t, "a tampered ciphertext", rejected, circl.decapsulate(t, pair.PrivateKey.Raw, pair.PublicKey, ciphertext))
		if bytes.Equal(rejected, secret) {
			t.Error("a tampered ciphertext gave the true secret")
		}
	})

	repeat(t, suite+"/circl_has_the_key", func(t *testing.T) {
		private, public := circl.generate(t)
		sent := call(t, "Encapsulate", message{Suite: suite, PublicKey: public})
		secret := circl.decapsulate(t, private, public, sent.Ciphertext)
		same(t, "Encapsulate", sent.SharedSecret, secret)
		same(t, "the secret of CIRCL's private key", serverDecapsulates(t, private, sent.Ciphertext), secret)
		same(t, "the public key of CIRCL's private key", call(t, "DerivePublicKey", message{
			Suite: suite, PrivateKey: &privateKey{private},
		}).PublicKey, public)
	})
}

func TestSIKE(t *testing.T) {
	const variant = sidh.KeyVariantSike
	for _, prime := range primes {
		checkKEM(t, "SUITE_SIKE_"+prime.name, kem{
			generate: func(t *testing.T) ([]byte, []byte) {
				private, public := generate(t, prime.id, variant)
				return export(private), export(public)
			},
			encapsulate: func(t *testing.T, public []byte) ([]byte, []byte) {
				sike := prime.newSike(rand.Reader)
				secret, ciphertext := make([]byte, sike.SharedSecretSize()), make([]byte, sike.CiphertextSize())
				must(t, sike.Encapsulate(ciphertext, secret, importPublic(t, prime.id, variant, public)))
				return secret, ciphertext
			},
			decapsulate: func(t *testing.T, private, public, ciphertext []byte) []byte {
				sike := prime.newSike(rand.Reader)
				secret := make([]byte, sike.SharedSecretSize())
				must(t, sike.Decapsulate(secret, importPrivate(t, prime.id, variant, private),
					importPublic(t, prime.id, variant, public), ciphertext))
				return secret
			},
		})
	}
}

func TestXWing(t *testing.T) {
	checkKEM(t, "SUITE_X_WING", kem{
		generate: func(t *testing.T) ([]byte, []byte) {
			private, public, err := xwing.GenerateKeyPairPacked(rand.Reader)
			must(t, err)
			return private, public
		},
		encapsulate: func(t *testing.T, public []byte) ([]byte, []byte) {
			secret, ciphertext, err := xwing.Encapsulate(public, nil)
			must(t, err)
			return secret, ciphertext
		},
		decapsulate: func(_ *testing.T, private, _, ciphertext []byte) []byte {
			return xwing.Decapsulate(ciphertext, private)
		},
	})
}
