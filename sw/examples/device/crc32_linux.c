// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A Linux driver for the device of crc32.cpp. When it binds, it has the device
 * compute the CRC-32 of its parameter `text`, and logs the result.
 */
/* clang-format off */
#include <linux/completion.h>
#include <linux/dma-mapping.h>
#include <linux/interrupt.h>
#include <linux/module.h>
#include <linux/pci.h>

#include "crc32_regs.h"

static char text[256] = "123456789";
module_param_string(text, text, sizeof(text), 0444);

struct crc32_device {
	void __iomem *bar;
	struct completion done;
};

static irqreturn_t crc32_interrupt(int irq, void *data)
{
	struct crc32_device *crc = data;

	if (!(readl(crc->bar + CRC32_STATUS) & CRC32_STATUS_DONE))
		return IRQ_NONE;
	writel(CRC32_STATUS_DONE, crc->bar + CRC32_STATUS);
	readl(crc->bar + CRC32_STATUS); /* flushes the posted write */
	complete(&crc->done);
	return IRQ_HANDLED;
}

static int crc32_probe(struct pci_dev *pdev, const struct pci_device_id *id)
{
	struct device *dev = &pdev->dev;
	struct crc32_device *crc;
	dma_addr_t address;
	char *buffer;
	int err;

	err = pcim_enable_device(pdev) ?: pcim_iomap_regions(pdev, BIT(0), KBUILD_MODNAME);
	if (err)
		return err;
	crc = devm_kzalloc(dev, sizeof(*crc), GFP_KERNEL);
	buffer = dmam_alloc_coherent(dev, sizeof(text), &address, GFP_KERNEL);
	if (!crc || !buffer)
		return -ENOMEM;
	crc->bar = pcim_iomap_table(pdev)[0];
	init_completion(&crc->done);
	err = devm_request_irq(dev, pdev->irq, crc32_interrupt, IRQF_SHARED, KBUILD_MODNAME, crc);
	if (err)
		return err;
	pci_set_master(pdev);

	memcpy(buffer, text, sizeof(text));
	writel(address, crc->bar + CRC32_SOURCE);
	writel(strlen(text), crc->bar + CRC32_LENGTH);
	writel(0, crc->bar + CRC32_CRC);
	writel(CRC32_CONTROL_START, crc->bar + CRC32_CONTROL);
	if (!wait_for_completion_timeout(&crc->done, 10 * HZ))
		return dev_err_probe(dev, -ETIMEDOUT, "no interrupt came\n");
	dev_info(dev, "CRC-32 %08x\n", readl(crc->bar + CRC32_CRC));
	return 0;
}

static const struct pci_device_id crc32_ids[] = {
	{ PCI_DEVICE(0x1234, 0xc032) },
	{ }
};

static struct pci_driver crc32_driver = {
	.name = KBUILD_MODNAME,
	.id_table = crc32_ids,
	.probe = crc32_probe,
};
module_pci_driver(crc32_driver);

MODULE_DESCRIPTION("Driver for the example CRC-32 device");
MODULE_LICENSE("Dual MIT/GPL");
