// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The card's reference count, and functions that wait for its interrupt, its
 * registers and its SRAM banks.
 *
 * The interrupt is level-triggered and has several causes. It is unmasked only
 * while a job sleeps, and the handler only masks it again and wakes that job.
 * The job's thread then reads the cause, so no other thread needs to access the
 * registers while the job is awake.
 */
#include <linux/iopoll.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "rc1000.h"

#define RC1000_ENABLES	(PLX9080_INTCSR_DMA0_ENABLE | PLX9080_INTCSR_PCI_ABORT_ENABLE | \
			 PLX9080_INTCSR_LOCAL_INPUT_ENABLE)
#define RC1000_CAUSES	(PLX9080_INTCSR_DMA0 | PLX9080_INTCSR_PCI_ABORT | \
			 PLX9080_INTCSR_LOCAL_INPUT)

/* The maximum length of one sleep, and so the maximum delay from a lost interrupt. */
#define RC1000_SLEEP_MS	100
#define RC1000_POLL_US	20

unsigned int rc1000_timeout_ms = 2000;
module_param_named(timeout_ms, rc1000_timeout_ms, uint, 0644);
MODULE_PARM_DESC(timeout_ms, "How long the card may make no progress (default 2000)");

static void rc1000_free(struct kref *ref)
{
	struct rc1000 *card = container_of(ref, struct rc1000, ref);

	mutex_destroy(&card->lock);
	kfree(card);
}

void rc1000_put(struct rc1000 *card)
{
	kref_put(&card->ref, rc1000_free);
}

void rc1000_mask_interrupt(struct rc1000 *card)
{
	writel(RC1000_ENABLES, card->plx + PLX9080_INTCSR);
	readl(card->plx + PLX9080_INTCSR);	/* flush the posted write */
}

irqreturn_t rc1000_interrupt(int irq, void *data)
{
	struct rc1000 *card = data;
	u32 intcsr = readl(card->plx + PLX9080_INTCSR);

	if (PCI_POSSIBLE_ERROR(intcsr) || !(intcsr & PLX9080_INTCSR_PCI_ENABLE) ||
	    !(intcsr & RC1000_CAUSES))
		return IRQ_NONE;

	rc1000_mask_interrupt(card);
	complete(&card->interrupted);
	return IRQ_HANDLED;
}

/* Sleeps until an interrupt or for RC1000_SLEEP_MS. Returns -EINTR on a fatal signal. */
int rc1000_sleep(struct rc1000 *card)
{
	long left;

	reinit_completion(&card->interrupted);
	writel(RC1000_ENABLES | PLX9080_INTCSR_PCI_ENABLE, card->plx + PLX9080_INTCSR);
	left = wait_for_completion_killable_timeout(&card->interrupted,
						    msecs_to_jiffies(RC1000_SLEEP_MS));
	if (left <= 0)
		rc1000_mask_interrupt(card);
	return left < 0 ? -EINTR : 0;
}

/*
 * Polls a board register until its bits under @mask equal @wanted. Returns the
 * register's value or a negative error.
 */
int rc1000_poll(struct rc1000 *card, unsigned int offset, u32 mask, u32 wanted)
{
	u32 value;
	int err;

	/* Add 1, because readl_poll_timeout() treats 0 as no timeout. */
	err = readl_poll_timeout(card->board + offset, value,
				 (value & mask) == wanted || PCI_POSSIBLE_ERROR(value),
				 RC1000_POLL_US, 1 + (u64)rc1000_timeout_ms * USEC_PER_MSEC);
	if (err)
		return err;
	return PCI_POSSIBLE_ERROR(value) ? -ENODEV : value;
}

int rc1000_take_banks(struct rc1000 *card, u32 banks)
{
	int ret;

	writel(banks, card->board + RC1000_BOARD_BANK_REQUEST);
	ret = rc1000_poll(card, RC1000_BOARD_BANK_STATUS, banks, banks);
	return min(ret, 0);
}

void rc1000_release_banks(struct rc1000 *card, u32 banks)
{
	writel(banks, card->board + RC1000_BOARD_BANK_RELEASE);
}
