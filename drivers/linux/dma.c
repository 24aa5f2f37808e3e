// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Chained DMA between a scatterlist and the SRAM, on the PLX 9080's channel 0.
 */
#include <linux/iopoll.h>
#include <linux/module.h>

#include "rc1000.h"

#define RC1000_DMA_MODE	(PLX9080_DMAMODE_WIDTH | PLX9080_DMAMODE_BURST | \
			 PLX9080_DMAMODE_CHAIN | PLX9080_DMAMODE_DONE_INTERRUPT | \
			 PLX9080_DMAMODE_INTERRUPT_TO_PCI)
#define RC1000_PARITY_ERRORS	(PCI_STATUS_PARITY | PCI_STATUS_DETECTED_PARITY)

static unsigned int retries = 3;
module_param(retries, uint, 0644);
MODULE_PARM_DESC(retries, "Retries of a DMA that fails at the same descriptor (default 3)");

static u32 rc1000_link_address(const struct rc1000 *card, unsigned int link)
{
	return card->chain_dma + offsetof(struct rc1000_chain, links) +
	       link * sizeof(struct rc1000_link);
}

/* Each descriptor's "next" field holds the flags for this block and the next one's address. */
static void rc1000_set_link(struct rc1000 *card, unsigned int link, dma_addr_t host, u32 local,
			    u32 bytes, u32 flags)
{
	card->chain->links[link] = (struct rc1000_link) {
		.pci_address = cpu_to_le32(host),
		.local_address = cpu_to_le32(local),
		.bytes = cpu_to_le32(bytes),
		.next = cpu_to_le32(rc1000_link_address(card, link + 1) | flags),
	};
}

/* Waits for the end of the chain. The timeout restarts whenever the transfer makes progress. */
static int rc1000_dma_await(struct rc1000 *card)
{
	unsigned long deadline = 0;
	u32 position = U32_MAX;

	for (;;) {
		int err = rc1000_sleep(card);
		u32 intcsr = readl(card->plx + PLX9080_INTCSR);
		u32 before = position;

		if (err)
			return err;
		if (PCI_POSSIBLE_ERROR(intcsr))
			return -ENODEV;
		if (intcsr & PLX9080_INTCSR_PCI_ABORT)
			return -EIO;
		if (intcsr & PLX9080_INTCSR_DMA0)
			return 0;

		position = readl(card->plx + PLX9080_DMALADR0);
		if (position != before)
			deadline = jiffies + msecs_to_jiffies(rc1000_timeout_ms);
		else if (time_after(jiffies, deadline))
			return -ETIMEDOUT;
	}
}

/* Stops the channel from any state. After this the card does not access host memory. */
void rc1000_dma_stop(struct rc1000 *card)
{
	u8 csr;

	writeb(PLX9080_DMACSR_ABORT, card->plx + PLX9080_DMACSR0);
	if (readb_poll_timeout(card->plx + PLX9080_DMACSR0, csr, csr & PLX9080_DMACSR_DONE,
			       USEC_PER_MSEC, 10 * USEC_PER_SEC)) {
		pci_err(card->pdev, "DMA did not stop; bus mastering is off until the next bind\n");
		pci_clear_master(card->pdev);
	}
	writeb(PLX9080_DMACSR_CLEAR_INTERRUPT, card->plx + PLX9080_DMACSR0);
}

/* Runs the chain from link *@first. On failure, *@first is the link at which to retry. */
static int rc1000_dma_try(struct rc1000 *card, unsigned int *first, unsigned int links, u32 flags)
{
	u32 next;
	int err, errors;

	/* writel() orders the earlier descriptor writes before the register write. */
	writel(RC1000_DMA_MODE, card->plx + PLX9080_DMAMODE0);
	writel(rc1000_link_address(card, *first) | flags, card->plx + PLX9080_DMADPR0);
	writeb(PLX9080_DMACSR_ENABLE | PLX9080_DMACSR_START, card->plx + PLX9080_DMACSR0);
	err = rc1000_dma_await(card);
	if (err)
		rc1000_dma_stop(card);
	else
		writeb(PLX9080_DMACSR_CLEAR_INTERRUPT, card->plx + PLX9080_DMACSR0);

	/* The hardware does not record where a parity error occurred, so retry from *@first. */
	errors = pci_status_get_and_clear_errors(card->pdev);
	if (errors & RC1000_PARITY_ERRORS)
		return err ?: -EIO;
	if (!err)
		return 0;

	/* DMADPR points one link past the block that was in progress. */
	next = readl(card->plx + PLX9080_DMADPR0) & PLX9080_DMADPR_NEXT;
	next = (next - rc1000_link_address(card, 0)) / sizeof(struct rc1000_link);
	if (next > *first && next <= links)
		*first = next - 1;
	return err;
}

static int rc1000_dma_run(struct rc1000 *card, unsigned int links, u32 flags)
{
	unsigned int first = 0, failures = 0;

	card->chain->links[links - 1].next |= cpu_to_le32(PLX9080_DMADPR_LAST);
	for (;;) {
		unsigned int tried = first;
		int err = rc1000_dma_try(card, &first, links, flags);

		if (err != -EIO && err != -ETIMEDOUT)
			return err;
		failures = first > tried ? 1 : failures + 1;
		if (failures > retries)
			return err;
		pci_dbg(card->pdev, "retrying DMA from link %u after %pe\n", first,
			ERR_PTR(err));
	}
}

/**
 * rc1000_dma - move bytes between host memory and a bank that the host holds
 * @card: the card; the caller holds its lock
 * @host: the position in host memory, which is advanced past the data
 * @local: the address on the card's local bus
 * @bytes: the length; a transfer to the card pads the last block with zeros
 * @to_host: true to copy from the card to the host
 *
 * Return: 0 or a negative error. In both cases the channel is idle.
 */
int rc1000_dma(struct rc1000 *card, struct rc1000_cursor *host, u32 local,
	       unsigned int bytes, bool to_host)
{
	u32 flags = PLX9080_DMADPR_IN_PCI | (to_host ? PLX9080_DMADPR_TO_PCI : 0);
	u32 padding = to_host ? 0 : ALIGN(bytes, RC1000_BLOCK_BYTES) - bytes;
	int err = 0;

	while (bytes && !err) {
		unsigned int links = 0;

		/* Reserve one link for the padding. */
		while (bytes && links < RC1000_CHAIN_LINKS - 1) {
			u32 piece = min(bytes, sg_dma_len(host->sg) - host->offset);

			if (piece)
				rc1000_set_link(card, links++,
						sg_dma_address(host->sg) + host->offset,
						local, piece, flags);
			local += piece;
			bytes -= piece;
			host->offset += piece;
			if (host->offset == sg_dma_len(host->sg))
				*host = (struct rc1000_cursor) { sg_next(host->sg), 0 };
		}
		if (!bytes && padding)
			rc1000_set_link(card, links++,
					card->chain_dma + offsetof(struct rc1000_chain, zeros),
					local, padding, flags);
		err = rc1000_dma_run(card, links, flags);
	}
	return err;
}
