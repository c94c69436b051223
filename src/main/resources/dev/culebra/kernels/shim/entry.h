// Ends an instantiation: exports it under its own name, and forgets its macros.
extern "C" __attribute__((visibility("default"))) int32_t CULEBRA_UNIT(culebra_call* call) {
  return culebra::enter(*call, culebra::CULEBRA_UNIT::run);
}

#undef CULEBRA_UNIT
#undef CULEBRA_BUILT_IN
#undef CULEBRA_PAIRS
#undef CULEBRA_SORT
#undef CULEBRA_COUNT
