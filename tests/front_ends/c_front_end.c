/* Usage: c_front_end KEYRING OPERATION_NUMBER [FIELD=VALUE]...
 *
 * Runs one operation through libisokex.so. Fields have the contract's names,
 * and bytes are in hex. It prints each field of the response on a line. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "library/c/isokex.h"

/* Decodes in place, so the result lives as long as the argument. */
static isokex_bytes FromHex(char* text) {
  const size_t size = strlen(text) / 2;
  for (size_t i = 0; i < size; ++i) {
    const char digits[] = {text[2 * i], text[2 * i + 1], 0};
    text[i] = (char)strtol(digits, NULL, 16);
  }
  return (isokex_bytes){(const uint8_t*)text, size};
}

static void Read(char* word, isokex_request* to, isokex_recipient* next) {
#define WORD(text, statement)    \
  if (strcmp(word, text) == 0) { \
    statement;                   \
    return;                      \
  }
  WORD("role=ROLE_ALICE", to->role = ISOKEX_ALICE)
  WORD("role=ROLE_BOB", to->role = ISOKEX_BOB)
  WORD("encoding=ENCODING_COMPRESSED", to->encoding = ISOKEX_COMPRESSED)
  WORD("aead=AEAD_CHACHA20_POLY1305", to->aead = ISOKEX_CHACHA20_POLY1305)
  WORD("kdf=KDF_HKDF_SHA256", )
  WORD("kdf=KDF_HKDF_SHA384", to->flags |= ISOKEX_HKDF_SHA384)
  WORD("kdf=KDF_HKDF_SHA512", to->flags |= ISOKEX_HKDF_SHA512)
  WORD("new_aead=AEAD_AES_128_GCM", next->new_aead = ISOKEX_AES_128_GCM)
  WORD("new_kdf=KDF_HKDF_SHA384", next->new_kdf = ISOKEX_HKDF_SHA384)
  WORD("seal=True", to->flags |= ISOKEX_SEAL)
  WORD("skip_validation=True", to->flags |= ISOKEX_SKIP_VALIDATION)
  WORD("implicit_rejection=True", to->flags |= ISOKEX_IMPLICIT_REJECTION)
  char* const value = strchr(word, '=') + 1;
  value[-1] = 0;
  WORD("suite", to->suite = isokex_find_suite(value))
  WORD("ttl_seconds", to->ttl_seconds = atoi(value))
  WORD("private_key", )
  WORD("private_key.raw", to->private_key = FromHex(value))
  WORD("private_key.sealed", to->private_key = FromHex(value);
       to->flags |= ISOKEX_KEY_IS_SEALED)
  WORD("public_key", to->public_key = FromHex(value))
  WORD("peer_public_key", to->public_key = FromHex(value))
  WORD("ciphertext", to->ciphertext = FromHex(value))
  WORD("plaintext", to->plaintext = FromHex(value))
  WORD("info", to->info = FromHex(value))
  WORD("aad", to->aad = FromHex(value))
  WORD("new_suite", next->new_suite = isokex_find_suite(value))
  WORD("new_public_key", next->new_public_key = FromHex(value))
  WORD("new_info", next->new_info = FromHex(value))
  WORD("new_aad", next->new_aad = FromHex(value))
  WORD("derive", to->flags |= ISOKEX_DERIVE)
  WORD("derive.length", to->derive_length = atoi(value))
  WORD("derive.salt", to->derive_salt = FromHex(value))
  WORD("derive.info", to->derive_info = FromHex(value))
  fprintf(stderr, "c_front_end does not know %s=%s\n", word, value);
  exit(2);
}

static void Print(const char* name, isokex_bytes bytes) {
  printf("%s=", name);
  for (size_t i = 0; i < bytes.size; ++i) printf("%02x", bytes.data[i]);
  printf("\n");
}

int main(int argc, char** argv) {
  isokex_engine* const engine =
      isokex_open(&(isokex_options){.keyring = argv[1]}, NULL);
  if (engine == NULL) return 2;
  isokex_request request = {.operation = atoi(argv[2])};
  isokex_recipient recipient = {0};
  for (int i = 3; i < argc; ++i) Read(argv[i], &request, &recipient);
  isokex_response response;
  isokex_reencrypt(engine, &request, &recipient, &response, 1);
  printf("code=%d\nreason=%s\nmessage=%s\n", response.code,
         isokex_reason_name(response.reason), response.message);
  Print("private_key", response.private_key);
  Print("public_key", response.public_key);
  Print("ciphertext", response.ciphertext);
  Print("shared_secret", response.shared_secret);
  Print("j_invariant", response.j_invariant);
  Print("plaintext", response.plaintext);
  isokex_free_response(&response);
  isokex_close(engine);
  return 0;
}
