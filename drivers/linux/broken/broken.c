// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A deliberately faulty driver that demonstrates the simulator's checker. Its
 * probe copies pages to the card, and makes the mistake that the module
 * parameter selects. A comment with the mistake's name marks the line that the
 * checker cites.
 */
#include <linux/delay.h>
#include <linux/dma-mapping.h>
#include <linux/dmapool.h>
#include <linux/interrupt.h>
#include <linux/module.h>
#include <linux/pci.h>
#include <linux/slab.h>

#include <rc1000/card.h>
#include <rc1000/regs/board.h>
#include <rc1000/regs/plx9080.h>

#define BLOCK_BYTES	256

static char *mistake = "no-master";
module_param(mistake, charp, 0644);
MODULE_PARM_DESC(mistake, "The mistake to make, or none (default no-master)");

struct broken {
	struct pci_dev *pdev;
	struct device *dev;
	void __iomem *plx;
	void __iomem *board;
	struct completion done;
	spinlock_t lock;	/* guards @interrupts */
	unsigned int interrupts;
};

static bool mistake_is(const char *name)
{
	return sysfs_streq(mistake, name);
}

static irqreturn_t broken_interrupt(int irq, void *data)
{
	struct broken *card = data;

	if (!(readl(card->plx + PLX9080_INTCSR) & PLX9080_INTCSR_DMA0))	/* no-acknowledge */
		return IRQ_NONE;
	if (mistake_is("no-acknowledge"))
		return IRQ_HANDLED;
	writeb(PLX9080_DMACSR_CLEAR_INTERRUPT, card->plx + PLX9080_DMACSR0);
	readl(card->plx + PLX9080_INTCSR);	/* flush the posted write */
	spin_lock(&card->lock);
	card->interrupts++;
	spin_unlock(&card->lock);
	complete(&card->done);
	return IRQ_HANDLED;
}

static void broken_describe(struct broken *card, u32 address, u32 bytes, u32 flags)
{
	reinit_completion(&card->done);
	writel(PLX9080_DMAMODE_WIDTH | PLX9080_DMAMODE_BURST | PLX9080_DMAMODE_DONE_INTERRUPT |
	       PLX9080_DMAMODE_INTERRUPT_TO_PCI, card->plx + PLX9080_DMAMODE0);
	writel(address, card->plx + PLX9080_DMAPADR0);
	writel(RC1000_CARD_LOCAL_SRAM, card->plx + PLX9080_DMALADR0);
	writel(bytes, card->plx + PLX9080_DMASIZ0);
	writel(flags, card->plx + PLX9080_DMADPR0);
}

static inline void broken_start(struct broken *card)
{
	writeb(PLX9080_DMACSR_ENABLE | PLX9080_DMACSR_START, card->plx + PLX9080_DMACSR0);
}

/* Leaves the channel idle, even if the DMA has failed. */
static void broken_finish(struct broken *card)
{
	if (wait_for_completion_timeout(&card->done, msecs_to_jiffies(200)))
		return;
	writeb(PLX9080_DMACSR_ABORT, card->plx + PLX9080_DMACSR0);
	msleep(20);
	writeb(PLX9080_DMACSR_CLEAR_INTERRUPT, card->plx + PLX9080_DMACSR0);
	if (pci_status_get_and_clear_errors(card->pdev) & PCI_STATUS_REC_MASTER_ABORT)
		pci_err(card->pdev, "DMA ended in a master abort\n");
}

/* ---- The card's own rules, and managed coherent memory */

static int broken_copy(struct broken *card)
{
	dma_addr_t address;
	void *page = dmam_alloc_coherent(card->dev, PAGE_SIZE, &address, GFP_KERNEL);

	if (!page)
		return -ENOMEM;
	if (mistake_is("virtual-address"))
		address = lower_32_bits((unsigned long)&mistake) | BIT(31);
	if (mistake_is("coherent-after-free"))
		dmam_free_coherent(card->dev, PAGE_SIZE, page, address);
	broken_describe(card, address, PAGE_SIZE, 0);
	broken_start(card);	/* no-master, no-bank, virtual-address, coherent-after-free */
	broken_finish(card);
	return 0;
}

/* Reads back the page that broken_copy() has cleared. */
static int broken_read_back(struct broken *card)
{
	dma_addr_t address;
	bool is_right;
	u8 *page;

	page = dma_alloc_coherent(card->dev, PAGE_SIZE, &address, GFP_KERNEL);	/* coherent-leak */
	if (!page)
		return -ENOMEM;
	memset(page, 0xff, PAGE_SIZE);
	broken_describe(card, address, PAGE_SIZE, PLX9080_DMADPR_TO_PCI);
	broken_start(card);
	if (mistake_is("lost-wake-up")) {
		readl(card->plx + PLX9080_DMASIZ0);
		reinit_completion(&card->done);
		wait_for_completion(&card->done);	/* lost-wake-up, under stress */
		complete(&card->done);
	}
	if (!mistake_is("no-wait"))
		broken_finish(card);
	is_right = !memchr_inv(page, 0, PAGE_SIZE);
	if (mistake_is("no-wait")) {
		pci_err(card->pdev, "the data is %s\n", is_right ? "right" : "wrong");
		broken_finish(card);
	}
	if (!mistake_is("coherent-leak"))
		dma_free_coherent(card->dev, PAGE_SIZE, page, address);
	return 0;
}

/* ---- The mapping rules */

static int broken_stream(struct broken *card, u8 *buffer)
{
	enum dma_data_direction way = mistake_is("direction") ? DMA_FROM_DEVICE : DMA_TO_DEVICE;
	enum dma_data_direction synced_way = mistake_is("sync-direction") ? DMA_FROM_DEVICE : way;
	size_t unmapped_bytes = mistake_is("unmap-size") ? BLOCK_BYTES : PAGE_SIZE;
	struct device *dev = card->dev;
	dma_addr_t address;

	/* This needs pci.cards=2. The slot after the first card's is the second card's. */
	if (mistake_is("wrong-device") && PCI_SLOT(card->pdev->devfn) == 4) {
		struct pci_dev *other = pci_get_slot(card->pdev->bus, PCI_DEVFN(5, 0));

		dev = other ? &other->dev : dev;
		pci_dev_put(other);
	}
	address = dma_map_single(dev, buffer, PAGE_SIZE, way);	/* mapping-leak */
	if (!mistake_is("unchecked-mapping") && dma_mapping_error(dev, address))
		return -ENOMEM;
	dma_sync_single_for_cpu(dev, address, PAGE_SIZE, synced_way);	/* sync-direction */
	buffer[0]++;
	if (!mistake_is("missing-sync"))
		dma_sync_single_for_device(dev, address, PAGE_SIZE, way);
	if (mistake_is("after-unmap"))
		dma_unmap_single(dev, address, PAGE_SIZE, way);

	broken_describe(card, address, PAGE_SIZE + (mistake_is("overrun") ? 4 : 0), 0);
	broken_start(card);	/* after-unmap, overrun, direction, missing-sync, wrong-device */
	broken_finish(card);
	if (mistake_is("after-unmap") || mistake_is("mapping-leak"))
		return 0;
	dma_unmap_single(dev, address, unmapped_bytes, way);	/* unmap-size, unchecked-mapping */
	return 0;
}

/* The two mappings are adjacent, as those of a receive ring can be. */
static int broken_ring(struct broken *card, u8 *buffer)
{
	dma_addr_t addresses[2];
	int mapped;

	for (mapped = 0; mapped < ARRAY_SIZE(addresses); mapped++) {
		addresses[mapped] = dma_map_single(card->dev, buffer + mapped * PAGE_SIZE,
						   PAGE_SIZE, DMA_TO_DEVICE);
		if (dma_mapping_error(card->dev, addresses[mapped]))
			break;
	}
	if (mapped == ARRAY_SIZE(addresses)) {
		broken_describe(card, addresses[0],
				PAGE_SIZE + (mistake_is("ring-overrun") ? BLOCK_BYTES : 0), 0);
		broken_start(card);	/* ring-overrun */
		broken_finish(card);
	}
	while (mapped--)
		dma_unmap_single(card->dev, addresses[mapped], PAGE_SIZE, DMA_TO_DEVICE);
	return 0;
}

static int broken_scatter(struct broken *card, u8 *buffer)
{
	struct scatterlist list[2], *sg;
	int i;

	sg_init_table(list, ARRAY_SIZE(list));
	for_each_sg(list, sg, ARRAY_SIZE(list), i)
		sg_set_buf(sg, buffer + i * PAGE_SIZE, PAGE_SIZE / 2);
	if (!dma_map_sg(card->dev, list, ARRAY_SIZE(list), DMA_TO_DEVICE))
		return -ENOMEM;
	for_each_sg(list, sg, ARRAY_SIZE(list), i) {
		broken_describe(card, sg_dma_address(sg),
				mistake_is("list-overrun") ? PAGE_SIZE : sg_dma_len(sg), 0);
		broken_start(card);	/* list-overrun, changed-in-flight */
		if (mistake_is("changed-in-flight"))
			buffer[i * PAGE_SIZE + PAGE_SIZE / 2 - 1]++;
		broken_finish(card);
	}
	dma_unmap_sg(card->dev, list, ARRAY_SIZE(list), DMA_TO_DEVICE);
	return 0;
}

static int broken_pool(struct broken *card)
{
	struct dma_pool *pool = dmam_pool_create(KBUILD_MODNAME, card->dev, BLOCK_BYTES, 4, 0);
	dma_addr_t address;
	void *block;

	if (!pool)
		return -ENOMEM;
	block = dma_pool_zalloc(pool, GFP_KERNEL, &address);	/* pool-leak */
	if (!block)
		return -ENOMEM;
	if (mistake_is("pool-after-free"))
		dma_pool_free(pool, block, address);
	broken_describe(card, address, BLOCK_BYTES, 0);
	broken_start(card);	/* pool-after-free */
	broken_finish(card);
	if (!mistake_is("pool-after-free") && !mistake_is("pool-leak"))
		dma_pool_free(pool, block, address);
	return 0;
}

/* ---- The kernel's own checks, which only User-Mode Linux has */

static void broken_misuse_kernel(struct broken *card)
{
	unsigned long deadline = jiffies + HZ;
	u8 *object = kzalloc(BLOCK_BYTES, GFP_KERNEL);
	u8 *stale = object;

	OPTIMIZER_HIDE_VAR(stale);
	kfree(object);
	if (stale && mistake_is("use-after-free"))
		pci_info(card->pdev, "%u\n", READ_ONCE(*stale));	/* use-after-free */

	if (mistake_is("unsafe-lock")) {
		spin_lock(&card->lock);	/* unsafe-lock */
		card->interrupts = 0;
		spin_unlock(&card->lock);
	}
	if (mistake_is("sleep-in-atomic")) {
		preempt_disable();
		object = kzalloc(BLOCK_BYTES, GFP_KERNEL);	/* sleep-in-atomic */
		preempt_enable();
		kfree(object);
	}
	WARN_ON(mistake_is("warning"));	/* warning */
	if (mistake_is("deadlock"))
		wait_for_completion(&card->done);	/* deadlock */
	if (mistake_is("endless-poll")) {
		while (!readl(card->board + RC1000_BOARD_IRQ_ENABLE))	/* endless-poll */
			;
	}
	if (mistake_is("interruptible-wait"))
		wait_for_completion_interruptible(&card->done);	/* interruptible-wait */
	while (mistake_is("endless-delay"))
		mdelay(1);	/* endless-delay */
	if (mistake_is("spin")) {
		while (time_before(jiffies, deadline))	/* spin */
			;
	}
	if (mistake_is("null-pointer")) {
		stale = NULL;
		OPTIMIZER_HIDE_VAR(stale);
		spin_lock_irq(&card->lock);
		WRITE_ONCE(*stale, 1);	/* null-pointer */
		spin_unlock_irq(&card->lock);
	}
}

static int broken_probe(struct pci_dev *pdev, const struct pci_device_id *id)
{
	struct broken *card = devm_kzalloc(&pdev->dev, sizeof(*card), GFP_KERNEL);
	u8 *buffer = (u8 *)devm_get_free_pages(&pdev->dev, GFP_KERNEL | __GFP_ZERO, 1);
	int err;

	if (!card || !buffer)
		return -ENOMEM;
	err = pcim_enable_device(pdev) ?:
	      pcim_iomap_regions(pdev, BIT(RC1000_CARD_BAR_PLX) | BIT(RC1000_CARD_BAR_BOARD),
				 KBUILD_MODNAME);
	if (err)
		return err;
	card->pdev = pdev;
	card->dev = &pdev->dev;
	card->plx = pcim_iomap_table(pdev)[RC1000_CARD_BAR_PLX];
	card->board = pcim_iomap_table(pdev)[RC1000_CARD_BAR_BOARD];
	init_completion(&card->done);
	spin_lock_init(&card->lock);
	err = devm_request_irq(card->dev, pdev->irq, broken_interrupt, IRQF_SHARED, KBUILD_MODNAME,
			       card);
	if (err)
		return err;

	if (!mistake_is("no-master"))
		pci_set_master(pdev);
	if (!mistake_is("no-bank"))
		writel(BIT(0), card->board + RC1000_BOARD_BANK_REQUEST);
	msleep(20);
	writel(PLX9080_INTCSR_PCI_ENABLE | PLX9080_INTCSR_DMA0_ENABLE, card->plx + PLX9080_INTCSR);

	/* These mistakes would cause further diagnostics in the later transfers. */
	err = broken_copy(card);
	if (!mistake_is("no-master") && !mistake_is("no-bank") && !mistake_is("no-acknowledge") &&
	    !mistake_is("virtual-address") && !mistake_is("coherent-after-free"))
		err = err ?: broken_read_back(card) ?: broken_ring(card, buffer) ?:
		      broken_scatter(card, buffer) ?: broken_pool(card) ?:
		      broken_stream(card, buffer);
	broken_misuse_kernel(card);

	writel(0, card->plx + PLX9080_INTCSR);
	writel(BIT(0), card->board + RC1000_BOARD_BANK_RELEASE);
	return err;
}

static const struct pci_device_id broken_ids[] = {
	{ PCI_DEVICE(RC1000_CARD_VENDOR_ID, RC1000_CARD_DEVICE_ID) },
	{ }
};

static struct pci_driver broken_driver = {
	.name = KBUILD_MODNAME,
	.id_table = broken_ids,
	.probe = broken_probe,
};
module_pci_driver(broken_driver);

MODULE_DESCRIPTION("Mistakes in driving the RC1000");
MODULE_LICENSE("Dual MIT/GPL");
