package interop

// CIRCL's X-Wing from bytes, to set beside //benchmarks:core_benchmark.

import (
	"crypto/rand"
	"testing"

	"github.com/cloudflare/circl/kem/xwing"
)

func BenchmarkXWing(b *testing.B) {
	private, public, _ := xwing.GenerateKeyPairPacked(rand.Reader)
	_, ciphertext, _ := xwing.Encapsulate(public, nil)
	for name, work := range map[string]func(){
		"keygen":      func() { _, _, _ = xwing.GenerateKeyPairPacked(rand.Reader) },
		"encapsulate": func() { _, _, _ = xwing.Encapsulate(public, nil) },
		"decapsulate": func() { xwing.Decapsulate(ciphertext, private) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				work()
			}
		})
	}
}
