/* isokex in process, from C. Link with `pkg-config --cflags --libs isokex`.
 *
 * SIDH and SIKE are broken. Use the suite "x-wing" to protect anything.
 *
 * Operations, fields and numbers mean what they do in key_exchange.proto. Every
 * function may be called from any thread, needs little of its stack, and works
 * in the child of a fork. This is version 1 of the interface: later releases
 * add functions and values, and change no struct. */

#ifndef ISOKEX_LIBRARY_C_ISOKEX_H_
#define ISOKEX_LIBRARY_C_ISOKEX_H_

/* NOLINTBEGIN: this is C. */

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ISOKEX_API_VERSION 1

enum {
  ISOKEX_GENERATE_KEY_PAIR = 1,
  ISOKEX_DERIVE_PUBLIC_KEY = 2,
  ISOKEX_COMPUTE_SHARED_SECRET = 3,
  ISOKEX_ACCEPT_EXCHANGE = 4,
  ISOKEX_VALIDATE_PUBLIC_KEY = 5,
  ISOKEX_COMPRESS_PUBLIC_KEY = 6,
  ISOKEX_DECOMPRESS_PUBLIC_KEY = 7,
  ISOKEX_ENCAPSULATE = 8,
  ISOKEX_DECAPSULATE = 9,
  ISOKEX_SEAL_PRIVATE_KEY = 10,
  ISOKEX_ENCRYPT = 11,
  ISOKEX_DECRYPT = 12,
  ISOKEX_REENCRYPT = 13 /* This needs an isokex_recipient. */
};

enum { ISOKEX_ALICE = 1, ISOKEX_BOB = 2 };
enum { ISOKEX_PLAIN = 1, ISOKEX_COMPRESSED = 2 };
enum {
  ISOKEX_AES_128_GCM = 1,
  ISOKEX_AES_256_GCM = 2,
  ISOKEX_CHACHA20_POLY1305 = 3
};
enum { ISOKEX_KEY_EXCHANGE = 1, ISOKEX_KEM = 2, ISOKEX_NON_INTERACTIVE = 3 };
enum { ISOKEX_BROKEN = 1, ISOKEX_CLASSICAL_ONLY = 2, ISOKEX_POST_QUANTUM = 3 };

/* These are the bits of a request's flags. */
enum {
  ISOKEX_SKIP_VALIDATION = 1,
  ISOKEX_KEY_IS_SEALED = 2, /* private_key is a sealed key. */
  ISOKEX_SEAL = 4,          /* Seal the private key that is generated. */
  /* Return HKDF-SHA256 of the shared secret. The derive_* fields need it. */
  ISOKEX_DERIVE = 8,
  /* SIKE as specified: a bad ciphertext gives an unrelated secret, not an
   * error. */
  ISOKEX_IMPLICIT_REJECTION = 16,
  /* One of these two replaces HKDF-SHA256 in Encrypt and Decrypt. */
  ISOKEX_HKDF_SHA384 = 32,
  ISOKEX_HKDF_SHA512 = 64
};

typedef struct isokex_bytes {
  const uint8_t* data;
  size_t size;
} isokex_bytes;

/* Start from all zeros. An operation ignores the fields that its RPC lacks. */
typedef struct isokex_request {
  int32_t operation;
  int32_t suite; /* isokex_find_suite gives this number. */
  int32_t role;
  int32_t encoding;
  int32_t aead;
  uint32_t flags;
  uint32_t ttl_seconds;
  uint32_t derive_length;
  isokex_bytes private_key;
  isokex_bytes public_key; /* This is also the RPCs' peer_public_key. */
  isokex_bytes ciphertext;
  isokex_bytes plaintext;
  isokex_bytes info;
  isokex_bytes aad;
  isokex_bytes derive_salt;
  isokex_bytes derive_info;
} isokex_request;

/* These are the further fields of ISOKEX_REENCRYPT. Start from all zeros. */
typedef struct isokex_recipient {
  int32_t new_suite;
  int32_t new_aead;
  uint32_t new_kdf; /* This is 0, ISOKEX_HKDF_SHA384 or ISOKEX_HKDF_SHA512. */
  isokex_bytes new_public_key;
  isokex_bytes new_info;
  isokex_bytes new_aad;
} isokex_recipient;

/* It is valid until isokex_free_response, which even a failure needs. */
typedef struct isokex_response {
  /* This is a gRPC status code, and 0 for success. An invalid key is a failure
   * here, for ISOKEX_VALIDATE_PUBLIC_KEY too. */
  int32_t code;
  int32_t reason;      /* See isokex_reason_name. */
  const char* message; /* This is empty for success. */
  isokex_bytes private_key;
  isokex_bytes public_key;
  isokex_bytes ciphertext;
  isokex_bytes shared_secret;
  isokex_bytes j_invariant;
  isokex_bytes plaintext;
  void* owner; /* Only the library uses this. */
} isokex_response;

/* Each of these may be null. */
typedef struct isokex_options {
  const char* backend; /* This takes the values of isokexd's --backend. */
  const char* keyring; /* The engine follows the file at this path. */
  const char* caller;  /* Sealed keys are bound to this name. */
} isokex_options;

typedef struct isokex_engine isokex_engine;

/* Threads may share the engine. Both arguments may be null. If the result is
 * null, `failure` says why. It must be freed in either case. */
isokex_engine* isokex_open(const isokex_options* options,
                           isokex_response* failure);
/* Opens an engine whose keyring is the output of a command, as with isokexd's
 * --keyring_command. If `command` is null, this is isokex_open. */
isokex_engine* isokex_open_with_keyring_command(const isokex_options* options,
                                                const char* command,
                                                isokex_response* failure);
void isokex_close(isokex_engine* engine);

/* Returns response->code. */
int32_t isokex_run(isokex_engine* engine, const isokex_request* request,
                   isokex_response* response);

/* Answers any number of requests on this thread, each by itself. Those of one
 * suite and operation share the CPU's vector lanes. Returns how many failed. */
size_t isokex_run_batch(isokex_engine* engine, const isokex_request* requests,
                        isokex_response* responses, size_t count);

/* Does the work of isokex_run_batch, with a recipient for each request. Only
 * ISOKEX_REENCRYPT looks at it. */
size_t isokex_reencrypt(isokex_engine* engine, const isokex_request* requests,
                        const isokex_recipient* recipients,
                        isokex_response* responses, size_t count);

typedef struct isokex_job isokex_job;

/* Does the work of isokex_reencrypt, or with null for `recipients` that of
 * isokex_run_batch, in slices of about 20 ms, between which a program can
 * attend to signals. Start with *job null, and while the result is not 0, call
 * it again on the same thread with the same arguments. */
int32_t isokex_run_slice(isokex_engine* engine, const isokex_request* requests,
                         const isokex_recipient* recipients,
                         isokex_response* responses, size_t count,
                         isokex_job** job);

/* Ends a job early, on its own thread, and does nothing if *job is null. The
 * requests that were not computed get the code 1, CANCELLED. */
void isokex_cancel(isokex_job** job);

/* Writes the next `size` bytes of a stream, and returns `size`. Any other
 * result is a failure. */
typedef size_t (*isokex_reader)(void* context, uint8_t* out, size_t size);

/* Answers an ISOKEX_GENERATE_KEY_PAIR whose key comes from the stream alone, so
 * that must be secret and look uniform. For CTIDH, the key and the count of
 * bytes read are highctidh's. `read` runs on the calling thread's own stack,
 * and may call this library. If it fails, so does this call. Returns
 * response->code. */
int32_t isokex_generate_from(isokex_engine* engine,
                             const isokex_request* request, isokex_reader read,
                             void* context, isokex_response* response);

/* Does the same in slices, as isokex_run_slice does, and without a callback.
 * Each call sets *size to the count of bytes that it needs next, which may be
 * 0. The next call is given them as `random`, with their count in *size. */
int32_t isokex_generate_slice(isokex_engine* engine,
                              const isokex_request* request,
                              const uint8_t* random, size_t* size,
                              isokex_response* response, isokex_job** job);

/* These three are for study, and not constant-time. They ignore the request's
 * operation, put JSON in the response's plaintext, and return its code. The
 * first describes the suite, and the second the public_key of a role. The third
 * lists the walk of a raw private_key, from the peer's curve unless
 * public_key.data is null. */
int32_t isokex_parameters(isokex_engine* engine, const isokex_request* request,
                          isokex_response* response);
int32_t isokex_inspect(isokex_engine* engine, const isokex_request* request,
                       isokex_response* response);
int32_t isokex_trace(isokex_engine* engine, const isokex_request* request,
                     isokex_response* response);

/* Wipes its secrets, and zeroes it. A zeroed response may be freed again. */
void isokex_free_response(isokex_response* response);

enum { ISOKEX_PUBLIC = 1, ISOKEX_PRIVATE = 2 };

/* This says what a key is. A field that is 0 leaves it to the file to say. */
typedef struct isokex_key_info {
  int32_t suite;
  int32_t role; /* This is the role of the key's owner. */
  int32_t half;
  uint32_t flags; /* Loading sets this to ISOKEX_KEY_IS_SEALED or to 0. */
} isokex_key_info;

/* Reads a key in any form that the command reads, into the response's
 * private_key or public_key, and fills in `info`. For a file of bare bytes,
 * `info` must give the suite, any role, and for X25519 the half. Any other file
 * must agree with it. Returns response->code. */
int32_t isokex_load_key(const char* path, isokex_key_info* info,
                        isokex_response* response);

/* Checks a key, for which `info` says what it would for a bare file, and writes
 * it to a new file. `format` takes the values of the command's --format, and
 * null means "pem". `failure` may be null. Returns its code. */
int32_t isokex_save_key(const char* path, const isokex_key_info* info,
                        const uint8_t* key, size_t size, const char* format,
                        isokex_response* failure);

typedef struct isokex_key_sizes {
  int32_t role;
  uint32_t private_key_bytes;
  uint32_t public_key_bytes;
  uint32_t plain_public_key_bytes;
  uint32_t compressed_public_key_bytes;
} isokex_key_sizes;

typedef struct isokex_suite_info {
  const char* name; /* An example is "X_WING". */
  const char* security_note;
  int32_t suite;
  int32_t kind;
  int32_t security;
  uint32_t operations; /* Each of its operations sets 1 << operation. */
  uint32_t shared_secret_bytes;
  uint32_t ciphertext_bytes;
  uint32_t key_sizes_count; /* This is 2 with roles, and otherwise 1. */
  isokex_key_sizes key_sizes[2];
} isokex_suite_info;

/* Returns the suites, from index 0 until the result is null. */
const isokex_suite_info* isokex_suite_at(size_t index);

/* Returns the number of "x-wing" or "X_WING", or 0 if the name is unknown. */
int32_t isokex_find_suite(const char* name);

/* Returns a name such as "WRONG_LENGTH". */
const char* isokex_reason_name(int32_t reason);

/* Returns the release's version, such as "0.2.0". */
const char* isokex_version(void);

#ifdef __cplusplus
}
#endif

/* NOLINTEND */

#endif /* ISOKEX_LIBRARY_C_ISOKEX_H_ */
