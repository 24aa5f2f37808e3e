/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Replaces x86's inline register accessors with calls of the checker module. The
 * kernel's header is included with its own definitions renamed. The accessors do
 * not become macros, so a structure may still have a member called readl.
 */
#pragma GCC system_header

#if defined(CONFIG_UML) || defined(RC1000_ASM_IO_H)
#include_next <asm/io.h>
#else
#define RC1000_ASM_IO_H

#define RC1000_ACCESSORS(prefix, size, type) \
	type prefix##read##size(const volatile void __iomem *address) \
		__asm__("rc1000_checked_read" #size); \
	void prefix##write##size(type value, volatile void __iomem *address) \
		__asm__("rc1000_checked_write" #size)

RC1000_ACCESSORS(, b, unsigned char);
RC1000_ACCESSORS(, w, unsigned short);
RC1000_ACCESSORS(, l, unsigned int);
RC1000_ACCESSORS(, q, unsigned long);
RC1000_ACCESSORS(__, b, unsigned char);
RC1000_ACCESSORS(__, w, unsigned short);
RC1000_ACCESSORS(__, l, unsigned int);
RC1000_ACCESSORS(__, q, unsigned long);

#define readb rc1000_inline_readb
#define readw rc1000_inline_readw
#define readl rc1000_inline_readl
#define readq rc1000_inline_readq
#define writeb rc1000_inline_writeb
#define writew rc1000_inline_writew
#define writel rc1000_inline_writel
#define writeq rc1000_inline_writeq
#define __readb rc1000_inline___readb
#define __readw rc1000_inline___readw
#define __readl rc1000_inline___readl
#define __readq rc1000_inline___readq
#define __writeb rc1000_inline___writeb
#define __writew rc1000_inline___writew
#define __writel rc1000_inline___writel
#define __writeq rc1000_inline___writeq

#include_next <asm/io.h>

/* That header has itself redefined the other eight. */
#undef __readb
#undef __readw
#undef __readl
#undef __readq
#undef __writeb
#undef __writew
#undef __writel
#undef __writeq

#endif
