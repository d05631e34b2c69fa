package interop

// Encrypt and Decrypt against Go's crypto/hpke, both ways, with fresh keys.

import (
	"bytes"
	"crypto/ecdh"
	"crypto/hpke"
	"crypto/rand"
	"testing"
)

func TestHPKE(t *testing.T) {
	kems := map[string]hpke.KEM{
		"SUITE_X_WING":      hpke.MLKEM768X25519(),
		"SUITE_ML_KEM_768":  hpke.MLKEM768(),
		"SUITE_ML_KEM_1024": hpke.MLKEM1024(),
		"SUITE_X25519":      hpke.DHKEM(ecdh.X25519()),
	}
	ciphers := map[string]hpke.AEAD{
		"AEAD_AES_128_GCM":       hpke.AES128GCM(),
		"AEAD_AES_256_GCM":       hpke.AES256GCM(),
		"AEAD_CHACHA20_POLY1305": hpke.ChaCha20Poly1305(),
	}
	kdfs := map[string]hpke.KDF{
		"KDF_UNSPECIFIED": hpke.HKDFSHA256(),
		"KDF_HKDF_SHA256": hpke.HKDFSHA256(),
		"KDF_HKDF_SHA384": hpke.HKDFSHA384(),
		"KDF_HKDF_SHA512": hpke.HKDFSHA512(),
	}
	for suite, kem := range kems {
		for kdfName, kdf := range kdfs {
			for cipherName, cipher := range ciphers {
				t.Run(suite+"/"+kdfName+"/"+cipherName, func(t *testing.T) {
					context := message{
						Suite: suite, Kdf: kdfName, Aead: cipherName,
						Info: []byte(rand.Text()), Aad: []byte(rand.Text()),
					}
					checkBothWays(t, kem, kdf, cipher, context, []byte(rand.Text()))
				})
			}
		}
	}
}

func checkBothWays(t *testing.T, kem hpke.KEM, kdf hpke.KDF, cipher hpke.AEAD, context message, plaintext []byte) {
	ours := call(t, "GenerateKeyPair", message{Suite: context.Suite})
	public, err := kem.NewPublicKey(ours.PublicKey)
	must(t, err)
	enc, sender, err := hpke.NewSender(public, kdf, cipher, context.Info)
	must(t, err)
	sealed, err := sender.Seal(context.Aad, plaintext)
	must(t, err)
	decrypt := context
	decrypt.PrivateKey, decrypt.Ciphertext = ours.PrivateKey, append(enc, sealed...)
	if !bytes.Equal(call(t, "Decrypt", decrypt).Plaintext, plaintext) {
		t.Error("isokex opened Go's message to other bytes")
	}

	theirs, err := kem.GenerateKey()
	must(t, err)
	encrypt := context
	encrypt.PublicKey, encrypt.Plaintext = theirs.PublicKey().Bytes(), plaintext
	sent := call(t, "Encrypt", encrypt).Ciphertext
	recipient, err := hpke.NewRecipient(sent[:len(enc)], theirs, kdf, cipher, context.Info)
	must(t, err)
	opened, err := recipient.Open(context.Aad, sent[len(enc):])
	must(t, err)
	if !bytes.Equal(opened, plaintext) {
		t.Error("Go opened isokex's message to other bytes")
	}
}
