/* The ciphers and key sizes that a design can declare. A kernel module can include this too. */
#ifndef RC1000_CIPHERS_H
#define RC1000_CIPHERS_H

#define RC1000_BLOCK_BYTES 16U
#define RC1000_MAX_KEY_BYTES 32U

/* What a datapath runs in counter mode. Rijndael is AES. */
enum {
  RC1000_CIPHER_NONE = 0,
  RC1000_CIPHER_AES = 1,
  RC1000_CIPHER_MARS = 2,
  RC1000_CIPHER_RC6 = 3,
  RC1000_CIPHER_SERPENT = 4,
  RC1000_CIPHER_TWOFISH = 5
};

/* The value of key_size_i. A set of sizes has bit n for size n. */
enum { RC1000_KEY_128 = 0, RC1000_KEY_192 = 1, RC1000_KEY_256 = 2 };
#define RC1000_KEY_SIZE(bytes) ((bytes) / 8U - 2U)
#define RC1000_KEY_BYTES(size) (16U + 8U * (size))

#endif
