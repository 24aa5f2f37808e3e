/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The checker module. A module that is built from a folder calls its wrappers
 * in place of the kernel's functions (rc1000_redirect.h). They tell the
 * simulator where each call comes from, and which memory is mapped for DMA.
 */
#ifndef RC1000_CHECKER_H
#define RC1000_CHECKER_H

#include <linux/module.h>
#include <linux/pci.h>

#include <rc1000/guest_protocol.h>

/* Starts the definition of the wrapper of @name. */
#define CHECKED(type, name, parameters) \
	type rc1000_checked_##name parameters; \
	EXPORT_SYMBOL(rc1000_checked_##name); \
	type rc1000_checked_##name parameters

struct checked_call {
	unsigned long site;
	unsigned long irq_flags;
	u64 outer_site;
	u32 outer_task;
	u32 outer_is_in_handler;
};

struct checked_event {
	enum rc1000_guest_event type;
	struct device *dev;
	dma_addr_t bus_address;
	phys_addr_t physical_address;
	size_t bytes;
	const void *pool;
	const struct scatterlist *list;
	enum dma_data_direction direction;
};

/* Accesses between these two belong to the call from @site. Interrupts are disabled there. */
void checker_enter(struct checked_call *call, unsigned long site);
void checker_leave(struct checked_call *call);
/* The same for a call that may sleep. If it does, its later accesses may have no site. */
void checker_enter_sleeping(unsigned long site);
void checker_leave_sleeping(void);

/* Does nothing for a device that is not on the simulated bus. @site may be 0. */
void checker_announce(unsigned long site, struct checked_event event);
/* Lets stress.schedule delay the caller. @type is RC1000_GUEST_BEFORE_CALL or _AFTER_CALL. */
void checker_preempt(unsigned long site, enum rc1000_guest_event type);

#endif
