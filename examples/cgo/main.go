// This program blinds a key as a Sphinx packet's sender does, in process, through libisokex.
// docs/highctidh.md says how to run it.
package main

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"log"

	"golang.org/x/crypto/chacha20"
)

// A keystream is the reader from which Katzenpost draws a blinding factor.
type keystream struct {
	cipher *chacha20.Cipher
}

func (k keystream) Read(out []byte) (int, error) {
	clear(out)
	k.cipher.XORKeyStream(out, out)
	return len(out), nil
}

func blindingFactor(scheme *Scheme, seed []byte) (KeyPair, error) {
	cipher, err := chacha20.NewUnauthenticatedCipher(seed, make([]byte, chacha20.NonceSize))
	if err != nil {
		return KeyPair{}, err
	}
	return scheme.GenerateKeyPair(keystream{cipher})
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	scheme := must(Open("ctidh-1024-x25519"))
	defer scheme.Close()
	sender := must(scheme.GenerateKeyPair(rand.Reader))
	node := must(scheme.GenerateKeyPair(rand.Reader))

	// A real seed is secret: it is derived from the secret shared with the hop before.
	factor := must(blindingFactor(scheme, bytes.Repeat([]byte{7}, chacha20.KeySize)))
	fmt.Printf("the blinding factor's public key is %x\n", factor.Public)

	// The node sees only the blinded key, and the sender blinds the secret to match.
	blindedKey := must(scheme.SharedSecret(factor.Private, sender.Public))
	nodesSecret := must(scheme.SharedSecret(node.Private, blindedKey))
	unblinded := must(scheme.SharedSecret(sender.Private, node.Public))
	sendersSecret := must(scheme.SharedSecret(factor.Private, unblinded))
	if !bytes.Equal(nodesSecret, sendersSecret) {
		log.Fatal("the secrets differ")
	}
	fmt.Println("the sender and the node hold the same secret")
}
