// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A deliberately faulty driver that demonstrates the simulator's checker. Its
 * probe copies one page to the card, and makes the mistake that the module
 * parameter selects.
 */
#include <linux/delay.h>
#include <linux/dma-mapping.h>
#include <linux/interrupt.h>
#include <linux/module.h>
#include <linux/pci.h>

#include <rc1000/card.h>
#include <rc1000/regs/board.h>
#include <rc1000/regs/plx9080.h>

static char *mistake = "no-master";
module_param(mistake, charp, 0644);
MODULE_PARM_DESC(mistake, "no-master (default), virtual-address, no-bank, no-acknowledge or none");

static bool mistake_is(const char *name)
{
	return sysfs_streq(mistake, name);
}

static irqreturn_t broken_interrupt(int irq, void *data)
{
	void __iomem *plx = pcim_iomap_table(data)[RC1000_CARD_BAR_PLX];

	if (!(readl(plx + PLX9080_INTCSR) & PLX9080_INTCSR_DMA0))
		return IRQ_NONE;
	if (!mistake_is("no-acknowledge"))
		writeb(PLX9080_DMACSR_CLEAR_INTERRUPT, plx + PLX9080_DMACSR0);
	return IRQ_HANDLED;
}

static void broken_copy(struct pci_dev *pdev, u32 address)
{
	void __iomem *plx = pcim_iomap_table(pdev)[RC1000_CARD_BAR_PLX];
	void __iomem *board = pcim_iomap_table(pdev)[RC1000_CARD_BAR_BOARD];

	if (!mistake_is("no-bank"))
		writel(BIT(0), board + RC1000_BOARD_BANK_REQUEST);
	msleep(20);

	writel(PLX9080_INTCSR_PCI_ENABLE | PLX9080_INTCSR_DMA0_ENABLE, plx + PLX9080_INTCSR);
	writel(PLX9080_DMAMODE_WIDTH | PLX9080_DMAMODE_DONE_INTERRUPT |
	       PLX9080_DMAMODE_INTERRUPT_TO_PCI, plx + PLX9080_DMAMODE0);
	writel(address, plx + PLX9080_DMAPADR0);
	writel(RC1000_CARD_LOCAL_SRAM, plx + PLX9080_DMALADR0);
	writel(PAGE_SIZE, plx + PLX9080_DMASIZ0);
	writel(0, plx + PLX9080_DMADPR0);
	writeb(PLX9080_DMACSR_ENABLE | PLX9080_DMACSR_START, plx + PLX9080_DMACSR0);
	msleep(200);

	writel(0, plx + PLX9080_INTCSR);
	writeb(PLX9080_DMACSR_ABORT, plx + PLX9080_DMACSR0);
	msleep(20);
	writeb(PLX9080_DMACSR_CLEAR_INTERRUPT, plx + PLX9080_DMACSR0);
	writel(BIT(0), board + RC1000_BOARD_BANK_RELEASE);
}

static int broken_probe(struct pci_dev *pdev, const struct pci_device_id *id)
{
	dma_addr_t address;
	void *page;
	int err;

	err = pcim_enable_device(pdev) ?:
	      pcim_iomap_regions(pdev, BIT(RC1000_CARD_BAR_PLX) | BIT(RC1000_CARD_BAR_BOARD),
				 KBUILD_MODNAME) ?:
	      devm_request_irq(&pdev->dev, pdev->irq, broken_interrupt, IRQF_SHARED,
			       KBUILD_MODNAME, pdev);
	if (err)
		return err;
	page = dmam_alloc_coherent(&pdev->dev, PAGE_SIZE, &address, GFP_KERNEL);
	if (!page)
		return -ENOMEM;

	if (!mistake_is("no-master"))
		pci_set_master(pdev);
	/* Use a CPU virtual address, truncated to 32 bits, as the bus address. */
	if (mistake_is("virtual-address"))
		address = lower_32_bits((unsigned long)&mistake);
	broken_copy(pdev, address);

	if (pci_status_get_and_clear_errors(pdev) & PCI_STATUS_REC_MASTER_ABORT)
		pci_err(pdev, "DMA ended in a master abort\n");
	return 0;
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
