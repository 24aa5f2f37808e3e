// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Runs a job: DMA mapping, processing and error recovery. The data passes
 * through the SRAM in chunks. Lane n encrypts its share of a chunk in place in
 * bank n.
 */
#include <linux/dma-mapping.h>
#include <linux/module.h>

#include "rc1000.h"

/* Arming a lane takes 40 register accesses, which is too much overhead for a smaller share. */
#define RC1000_MIN_SHARE	4096U

static bool overlapped;
module_param(overlapped, bool, 0644);
MODULE_PARM_DESC(overlapped, "Transfer one bank while the other lanes run (default no)");

struct rc1000_progress {
	struct rc1000_cursor src;
	struct rc1000_cursor dst;
	u8 *counter;

	/* The remaining fields describe the current chunk. */
	unsigned int bytes;
	unsigned int share;	/* bytes for each lane except the last */
	u32 finished;		/* mask of the lanes that have finished */
};

static unsigned int rc1000_share(const struct rc1000_progress *at, unsigned int lane)
{
	return min(at->share, at->bytes - lane * at->share);
}

static void rc1000_advance_counter(u8 *counter, u32 blocks)
{
	__be64 halves[2];

	memcpy(halves, counter, sizeof(halves));
	be64_add_cpu(&halves[1], blocks);
	be64_add_cpu(&halves[0], be64_to_cpu(halves[1]) < blocks);
	memcpy(counter, halves, sizeof(halves));
}

static int rc1000_move(struct rc1000 *card, struct rc1000_progress *at, unsigned long lanes,
		       bool to_host)
{
	unsigned int lane;
	int err;

	err = rc1000_take_banks(card, lanes);
	for_each_set_bit(lane, &lanes, RC1000_CARD_BANKS) {
		if (err)
			break;
		err = rc1000_dma(card, to_host ? &at->dst : &at->src,
				 RC1000_CARD_LOCAL_SRAM + lane * RC1000_CARD_BANK_BYTES,
				 rc1000_share(at, lane), to_host);
	}
	rc1000_release_banks(card, lanes);
	return err;
}

static int rc1000_begin(struct rc1000 *card, struct rc1000_progress *at, unsigned long lanes)
{
	unsigned int lane;
	int err;

	err = rc1000_move(card, at, lanes, false);
	if (err)
		return err;
	for_each_set_bit(lane, &lanes, RC1000_CARD_BANKS) {
		u32 blocks = DIV_ROUND_UP(rc1000_share(at, lane), RC1000_BLOCK_BYTES);

		err = rc1000_shell_arm(card, lane, at->counter, blocks);
		if (err)
			return err;
		rc1000_advance_counter(at->counter, blocks);
	}
	return rc1000_shell_start(card, lanes);
}

static int rc1000_collect(struct rc1000 *card, struct rc1000_progress *at, unsigned long lanes)
{
	return rc1000_shell_await(card, lanes, &at->finished) ?: rc1000_move(card, at, lanes, true);
}

static int rc1000_run_chunk(struct rc1000 *card, struct rc1000_progress *at)
{
	unsigned int lane, lanes;
	int err = 0;

	at->share = ALIGN(DIV_ROUND_UP(at->bytes, card->lanes), RC1000_BLOCK_BYTES);
	at->share = max(at->share, RC1000_MIN_SHARE);
	at->finished = 0;
	lanes = DIV_ROUND_UP(at->bytes, at->share);

	if (!overlapped)
		return rc1000_begin(card, at, BIT(lanes) - 1) ?:
		       rc1000_collect(card, at, BIT(lanes) - 1);

	for (lane = 0; lane < lanes && !err; lane++)
		err = rc1000_begin(card, at, BIT(lane));
	for (lane = 0; lane < lanes && !err; lane++)
		err = rc1000_collect(card, at, BIT(lane));
	return err;
}

static int rc1000_run_mapped(struct rc1000 *card, const struct rc1000_job *job)
{
	struct rc1000_progress at = {
		.src.sg = job->src,
		.dst.sg = job->dst,
		.counter = job->counter,
	};
	unsigned int left;
	int err;

	err = rc1000_shell_load_key(card, job->key, job->key_bytes);
	for (left = job->bytes; left && !err; left -= at.bytes) {
		at.bytes = min(left, card->lanes * RC1000_CARD_BANK_BYTES);
		err = rc1000_run_chunk(card, &at);
	}
	if (!err)
		return 0;

	if (rc1000_reset(card) == -ENODEV) {
		card->gone = true;
		err = -ENODEV;
	}
	if (err != -EINTR)
		dev_err_ratelimited(&card->pdev->dev, "a job has failed: %pe\n", ERR_PTR(err));
	return err;
}

static int rc1000_map_and_run(struct rc1000 *card, const struct rc1000_job *job)
{
	bool in_place = job->src == job->dst;
	enum dma_data_direction src_dir = in_place ? DMA_BIDIRECTIONAL : DMA_TO_DEVICE;
	int src_nents = sg_nents_for_len(job->src, job->bytes);
	int dst_nents = sg_nents_for_len(job->dst, job->bytes);
	struct device *dev = &card->pdev->dev;
	int err = -ENOMEM;

	if (src_nents < 0 || dst_nents < 0)
		return -EINVAL;
	if (!dma_map_sg(dev, job->src, src_nents, src_dir))
		return err;
	if (!in_place && !dma_map_sg(dev, job->dst, dst_nents, DMA_FROM_DEVICE))
		goto unmap_src;

	err = rc1000_run_mapped(card, job);

	if (!in_place)
		dma_unmap_sg(dev, job->dst, dst_nents, DMA_FROM_DEVICE);
unmap_src:
	dma_unmap_sg(dev, job->src, src_nents, src_dir);
	return err;
}

/* Resets the card from any state, so that it is idle and ready for a job. */
int rc1000_reset(struct rc1000 *card)
{
	rc1000_mask_interrupt(card);
	writel(0, card->board + RC1000_BOARD_IRQ_ENABLE);
	rc1000_dma_stop(card);
	pci_status_get_and_clear_errors(card->pdev);
	rc1000_release_banks(card, RC1000_BOARD_BANK_RELEASE_BANKS);
	return rc1000_shell_reset(card);
}

/**
 * rc1000_run - wait for earlier jobs to finish, then run a job
 * @card: the card; the caller holds a reference to it
 * @job: the job; the design must support its key size. Its counter is advanced.
 *
 * Context: Sleeps. A fatal signal interrupts the sleep.
 * Return: 0 or a negative error, after which the card is ready for the next
 * job. -ESHUTDOWN means that the card was removed before the job started, so
 * the buffers and the counter are unchanged.
 */
int rc1000_run(struct rc1000 *card, const struct rc1000_job *job)
{
	int err;

	if (mutex_lock_killable(&card->lock))
		return -EINTR;
	err = card->gone ? -ESHUTDOWN : rc1000_map_and_run(card, job);
	mutex_unlock(&card->lock);
	return err;
}
