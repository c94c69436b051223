/* The C interface behind which one instantiation of a CUB or rocPRIM algorithm stands. */
#include <stdint.h>

/* An address in device memory, or 0 for none. It is no pointer, as the host may not read it. */
typedef uint64_t culebra_address;

/* The arguments of every algorithm. Each ignores the fields that it has no use for. */
typedef struct culebra_call {
  uint64_t stream;

  /* With no storage, an algorithm only sets storage_bytes to what it needs. */
  culebra_address storage;
  uint64_t storage_bytes;

  int64_t count;
  culebra_address keys;
  culebra_address values;
  int64_t value_stride;

  /* The other input of a merge; or the number of segments, and their offsets in second_keys. */
  int64_t second_count;
  culebra_address second_keys;
  culebra_address second_values;

  culebra_address keys_out;
  culebra_address values_out;
  culebra_address count_out;

  /* The initial value: read from seed when the work runs if that is given, else seed_bits. */
  culebra_address seed;
  uint64_t seed_bits;
  int32_t has_seed;
  int32_t exclusive;

  /* Keys are floats, so all NaNs are one key. */
  int32_t float_keys;
  int32_t begin_bit;
  int32_t end_bit;
  /* The flag that marks an element to select, or -1 for any flag but 0. */
  int32_t wanted_flag;

  /* The constants in the operator or comparator. */
  uint64_t constants[128];
} culebra_call;

/* This version of the vendor's algorithm cannot count that many elements. */
#define CULEBRA_TOO_MANY (-1)

/* Queues the work on the stream. Returns 0, the runtime's error code, or CULEBRA_TOO_MANY. */
typedef int32_t (*culebra_algorithm)(culebra_call* call);
