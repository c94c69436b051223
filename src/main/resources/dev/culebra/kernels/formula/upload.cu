// Puts arguments that are too many for one launch in memory. Unlike a copy, it can be captured.
struct Piece {
  unsigned long long words[WORDS];
};

extern "C" __global__ void upload(Piece piece, unsigned long long* target) { target[threadIdx.x] = piece.words[threadIdx.x]; }
