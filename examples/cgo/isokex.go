package main

// This file wraps the calls of libisokex that a non-interactive key exchange needs.

/*
#cgo pkg-config: isokex
#include <isokex.h>
#include <stdlib.h>

extern size_t readStream(void* context, uint8_t* out, size_t size);
*/
import "C"

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/cgo"
	"unsafe"
)

// A Scheme computes in one suite. Goroutines may share it.
type Scheme struct {
	engine *C.isokex_engine
	suite  C.int32_t
}

// A KeyPair holds both keys in the bytes of highctidh and Katzenpost.
type KeyPair struct {
	Private, Public []byte
}

// Open takes a name such as "ctidh-512" or "ctidh-1024-x25519".
func Open(suite string) (*Scheme, error) {
	name := C.CString(suite)
	defer C.free(unsafe.Pointer(name))
	number := C.isokex_find_suite(name)
	if number == 0 {
		return nil, fmt.Errorf("isokex has no suite %q", suite)
	}
	var failure C.isokex_response
	defer C.isokex_free_response(&failure)
	engine := C.isokex_open(nil, &failure)
	if engine == nil {
		return nil, errorOf(&failure)
	}
	return &Scheme{engine, number}, nil
}

// Close releases the engine.
func (s *Scheme) Close() {
	C.isokex_close(s.engine)
}

// GenerateKeyPair makes a key from the bytes of random, and reads no more than it needs.
func (s *Scheme) GenerateKeyPair(random io.Reader) (KeyPair, error) {
	source := &stream{reader: random}
	handle := cgo.NewHandle(source)
	defer handle.Delete()
	request := C.isokex_request{operation: C.ISOKEX_GENERATE_KEY_PAIR, suite: s.suite}
	var response C.isokex_response
	defer C.isokex_free_response(&response)
	read := C.isokex_reader(C.readStream)
	if C.isokex_generate_from(s.engine, &request, read, unsafe.Pointer(&handle), &response) != 0 {
		return KeyPair{}, errors.Join(errorOf(&response), source.err)
	}
	return KeyPair{goBytes(response.private_key), goBytes(response.public_key)}, nil
}

// SharedSecret validates the public key, and returns the raw secret. That is also the public key
// blinded by the private one.
func (s *Scheme) SharedSecret(private, public []byte) ([]byte, error) {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	request := C.isokex_request{
		operation:   C.ISOKEX_COMPUTE_SHARED_SECRET,
		suite:       s.suite,
		private_key: pinnedBytes(&pinner, private),
		public_key:  pinnedBytes(&pinner, public),
	}
	var response C.isokex_response
	defer C.isokex_free_response(&response)
	if C.isokex_run(s.engine, &request, &response) != 0 {
		return nil, errorOf(&response)
	}
	return goBytes(response.shared_secret), nil
}

type stream struct {
	reader io.Reader
	err    error
}

//export readStream
func readStream(context unsafe.Pointer, out *C.uint8_t, size C.size_t) C.size_t {
	source := (*cgo.Handle)(context).Value().(*stream)
	var count int
	count, source.err = io.ReadFull(source.reader, unsafe.Slice((*byte)(out), size))
	return C.size_t(count)
}

// A struct that is passed to C may point only to pinned memory of Go's.
func pinnedBytes(pinner *runtime.Pinner, data []byte) C.isokex_bytes {
	if len(data) == 0 {
		return C.isokex_bytes{}
	}
	pinner.Pin(&data[0])
	return C.isokex_bytes{data: (*C.uint8_t)(&data[0]), size: C.size_t(len(data))}
}

func goBytes(view C.isokex_bytes) []byte {
	return bytes.Clone(unsafe.Slice((*byte)(view.data), view.size))
}

func errorOf(response *C.isokex_response) error {
	reason := C.GoString(C.isokex_reason_name(response.reason))
	return fmt.Errorf("%s: %s", reason, C.GoString(response.message))
}
