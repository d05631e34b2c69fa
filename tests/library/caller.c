/* Uses the installed library as a C program would: beside the system's own
 * OpenSSL, and from threads with the smallest of stacks. */

#include <assert.h>
#include <isokex.h>
#include <limits.h>
#include <openssl/rand.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { kCount = 9 };

static isokex_engine* engine;

static void* Exchange(void* suite_name) {
  const int32_t suite = isokex_find_suite(suite_name);
  const isokex_request generate = {.operation = ISOKEX_GENERATE_KEY_PAIR,
                                   .suite = suite};
  isokex_response pair, opened, sent[kCount];
  assert(isokex_run(engine, &generate, &pair) == 0);

  isokex_request encapsulate[kCount];
  for (int i = 0; i < kCount; ++i) {
    encapsulate[i] = (isokex_request){.operation = ISOKEX_ENCAPSULATE,
                                      .suite = suite,
                                      .public_key = pair.public_key};
  }
  encapsulate[0].public_key.size = 3;
  assert(isokex_run_batch(engine, encapsulate, sent, kCount) == 1);
  assert(strcmp(isokex_reason_name(sent[0].reason), "WRONG_LENGTH") == 0);
  assert(strstr(sent[0].message, "3 bytes") != NULL);

  const isokex_request decapsulate = {.operation = ISOKEX_DECAPSULATE,
                                      .suite = suite,
                                      .private_key = pair.private_key,
                                      .ciphertext = sent[5].ciphertext};
  assert(isokex_run(engine, &decapsulate, &opened) == 0);
  assert(opened.shared_secret.size == 32);
  assert(memcmp(opened.shared_secret.data, sent[5].shared_secret.data, 32) ==
         0);
  for (int i = 0; i < kCount; ++i) isokex_free_response(&sent[i]);
  isokex_free_response(&opened);
  isokex_free_response(&pair);
  return NULL;
}

int main(void) {
  unsigned char from_the_other_openssl[8];
  assert(RAND_bytes(from_the_other_openssl, 8) == 1);

  isokex_response failure;
  assert(isokex_open(&(isokex_options){.backend = "abacus"}, &failure) == NULL);
  assert(strstr(failure.message, "backend") != NULL);
  isokex_free_response(&failure);
  engine = isokex_open(NULL, NULL);
  assert(isokex_run(engine, &(isokex_request){0}, &failure) != 0);
  isokex_free_response(&failure);

  char* suites[] = {"x-wing", "ml-kem-1024", "sike-p751",
                    "sike-p751-compressed"};
  pthread_t threads[4];
  pthread_attr_t small;
  pthread_attr_init(&small);
  assert(pthread_attr_setstacksize(&small, PTHREAD_STACK_MIN) == 0);
  for (int i = 0; i < 4; ++i)
    assert(pthread_create(&threads[i], &small, Exchange, suites[i]) == 0);
  for (int i = 0; i < 4; ++i) pthread_join(threads[i], NULL);
  isokex_close(engine);
  printf("isokex %s agrees\n", isokex_version());
  return 0;
}
