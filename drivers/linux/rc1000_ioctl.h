/* SPDX-License-Identifier: (GPL-2.0 WITH Linux-syscall-note) OR MIT */
/*
 * The ioctl interface of /dev/rc1000-N.
 */
#ifndef RC1000_IOCTL_H
#define RC1000_IOCTL_H

#include <linux/ioctl.h>
#include <linux/types.h>

/**
 * struct rc1000_info - the design in the FPGA
 * @cipher: one of RC1000_CIPHER_* in <rc1000/ciphers.h>
 * @lanes: the number of SRAM banks that the design processes in parallel
 * @key_sizes: bits 0, 1 and 2 for keys of 16, 24 and 32 bytes; 0 if it has no key
 * @reserved: zero
 */
struct rc1000_info {
	__u32 cipher;
	__u32 lanes;
	__u32 key_sizes;
	__u32 reserved;
};

/**
 * struct rc1000_crypt - one job of counter mode, in place
 * @data: the buffer's address; it needs no alignment
 * @bytes: its length, which has no limit
 * @counter: the first counter block, big-endian; on return, the next one
 * @key: the key, in its first @key_bytes
 * @key_bytes: 16, 24 or 32
 * @flags: zero
 *
 * The ioctl fails with EINVAL for a key size that the design does not support,
 * EFAULT for a bad buffer, EIO or ETIMEDOUT if the card fails, and ENODEV if
 * the card has been removed. After a failure, any part of the buffer may have
 * changed.
 */
struct rc1000_crypt {
	__u64 data;
	__u64 bytes;
	__u8 counter[16];
	__u8 key[32];
	__u32 key_bytes;
	__u32 flags;
};

#define RC1000_IOCTL_TYPE	0xc7
#define RC1000_GET_INFO		_IOR(RC1000_IOCTL_TYPE, 0, struct rc1000_info)
#define RC1000_CRYPT		_IOWR(RC1000_IOCTL_TYPE, 1, struct rc1000_crypt)

#endif
