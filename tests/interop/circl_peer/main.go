// This is CIRCL's X-Wing as a shared library, which //benchmarks:core_benchmark times in its own
// process. docs/performance.md says how to build it. Every function takes the same four pointers.
package main

import "C"

import (
	"crypto/rand"
	"unsafe"

	"github.com/cloudflare/circl/kem/xwing"
)

type privateKey = [xwing.PrivateKeySize]byte

var expanded = map[privateKey]*xwing.PrivateKey{}

func view(bytes unsafe.Pointer, size int) []byte { return unsafe.Slice((*byte)(bytes), size) }

//export GenerateKeyPair
func GenerateKeyPair(private, public, ciphertext, secret unsafe.Pointer) {
	if _, _, err := xwing.GenerateKeyPairPacked(rand.Reader); err != nil {
		panic(err)
	}
}

//export Encapsulate
func Encapsulate(private, public, ciphertext, secret unsafe.Pointer) {
	if _, _, err := xwing.Encapsulate(view(public, xwing.PublicKeySize), nil); err != nil {
		panic(err)
	}
}

//export Decapsulate
func Decapsulate(private, public, ciphertext, secret unsafe.Pointer) {
	opened := xwing.Decapsulate(view(ciphertext, xwing.CiphertextSize), view(private, xwing.PrivateKeySize))
	copy(view(secret, xwing.SharedKeySize), opened)
}

// DecapsulateWithExpandedKey keeps each key as a program that links CIRCL can.
//
//export DecapsulateWithExpandedKey
func DecapsulateWithExpandedKey(private, public, ciphertext, secret unsafe.Pointer) {
	seed := *(*privateKey)(private)
	if expanded[seed] == nil {
		expanded[seed], _ = xwing.DeriveKeyPair(seed[:])
	}
	expanded[seed].DecapsulateTo(view(secret, xwing.SharedKeySize), view(ciphertext, xwing.CiphertextSize))
}

func main() {}
