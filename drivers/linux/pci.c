// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * PCI probe and removal, and module initialisation.
 */
#include <linux/dma-mapping.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "rc1000.h"

static void rc1000_put_action(void *card)
{
	rc1000_put(card);
}

/* Waits for the running job, makes later jobs fail, and resets the FPGA to discard its key. */
static void rc1000_disable(void *data)
{
	struct rc1000 *card = data;

	mutex_lock(&card->lock);
	card->gone = true;
	rc1000_reset(card);
	pci_clear_master(card->pdev);
	mutex_unlock(&card->lock);
}

static int rc1000_map_registers(struct rc1000 *card)
{
	struct pci_dev *pdev = card->pdev;
	int err;

	/*
	 * Many other boards use the PLX 9080's default PCI IDs, so check the
	 * BAR size and board ID.
	 */
	if (pci_resource_len(pdev, RC1000_CARD_BAR_BOARD) != RC1000_CARD_BOARD_BYTES)
		return -ENODEV;

	err = pcim_enable_device(pdev) ?:
	      pcim_iomap_regions(pdev, BIT(RC1000_CARD_BAR_PLX) | BIT(RC1000_CARD_BAR_BOARD),
				 KBUILD_MODNAME);
	if (err)
		return err;
	card->plx = pcim_iomap_table(pdev)[RC1000_CARD_BAR_PLX];
	card->board = pcim_iomap_table(pdev)[RC1000_CARD_BAR_BOARD];

	return readl(card->board + RC1000_BOARD_ID) == RC1000_BOARD_ID_AT_RESET ? 0 : -ENODEV;
}

static int rc1000_enable_dma(struct rc1000 *card)
{
	struct pci_dev *pdev = card->pdev;
	struct device *dev = &pdev->dev;
	u16 command;
	int err;

	err = dma_set_mask_and_coherent(dev, DMA_BIT_MASK(32));
	if (err)
		return err;
	card->max_segment = min_t(size_t, dma_max_mapping_size(dev), RC1000_CARD_BANK_BYTES);
	dma_set_max_seg_size(dev, card->max_segment);

	card->chain = dmam_alloc_coherent(dev, sizeof(*card->chain), &card->chain_dma, GFP_KERNEL);
	if (!card->chain)
		return -ENOMEM;

	pci_read_config_word(pdev, PCI_COMMAND, &command);
	pci_write_config_word(pdev, PCI_COMMAND, command | PCI_COMMAND_PARITY);
	pci_set_master(pdev);
	return 0;
}

static int rc1000_probe(struct pci_dev *pdev, const struct pci_device_id *id)
{
	struct device *dev = &pdev->dev;
	struct rc1000 *card;
	int err;

	/* Not allocated with devm, because an open file may outlive the PCI device. */
	card = kzalloc(sizeof(*card), GFP_KERNEL);
	if (!card)
		return -ENOMEM;
	kref_init(&card->ref);
	mutex_init(&card->lock);
	init_completion(&card->interrupted);
	card->pdev = pdev;
	pci_set_drvdata(pdev, card);

	err = devm_add_action_or_reset(dev, rc1000_put_action, card) ?: rc1000_map_registers(card);
	if (err)
		return err;

	err = rc1000_reset(card) ?: rc1000_shell_identify(card);
	if (err)
		return dev_err_probe(dev, err, "the FPGA's design is not a compatible shell\n");

	err = rc1000_enable_dma(card);
	if (err)
		return dev_err_probe(dev, err, "cannot set up DMA\n");

	err = devm_request_irq(dev, pdev->irq, rc1000_interrupt, IRQF_SHARED, KBUILD_MODNAME, card);
	if (err)
		return dev_err_probe(dev, err, "cannot request IRQ %u\n", pdev->irq);

	err = devm_add_action_or_reset(dev, rc1000_disable, card) ?: rc1000_skcipher_add(card);
	if (err)
		return err;

	err = rc1000_chardev_add(card);
	if (err)
		rc1000_skcipher_remove(card);
	return err;
}

static void rc1000_remove(struct pci_dev *pdev)
{
	struct rc1000 *card = pci_get_drvdata(pdev);

	rc1000_chardev_remove(card);
	rc1000_skcipher_remove(card);
}

static void rc1000_shutdown(struct pci_dev *pdev)
{
	rc1000_disable(pci_get_drvdata(pdev));
}

static const struct pci_device_id rc1000_pci_ids[] = {
	{ PCI_DEVICE_SUB(RC1000_CARD_VENDOR_ID, RC1000_CARD_DEVICE_ID,
			 RC1000_CARD_VENDOR_ID, RC1000_CARD_DEVICE_ID) },
	{ }
};
MODULE_DEVICE_TABLE(pci, rc1000_pci_ids);

static struct pci_driver rc1000_driver = {
	.name = KBUILD_MODNAME,
	.id_table = rc1000_pci_ids,
	.probe = rc1000_probe,
	.remove = rc1000_remove,
	.shutdown = rc1000_shutdown,
};

static int __init rc1000_init(void)
{
	int err;

	err = rc1000_shell_check_parameters() ?: rc1000_skcipher_init();
	if (err)
		return err;
	err = pci_register_driver(&rc1000_driver);
	if (err)
		rc1000_skcipher_exit();
	return err;
}
module_init(rc1000_init);

static void __exit rc1000_exit(void)
{
	pci_unregister_driver(&rc1000_driver);
	rc1000_skcipher_exit();
}
module_exit(rc1000_exit);

MODULE_DESCRIPTION("Celoxica RC1000 as a counter-mode accelerator");
MODULE_LICENSE("Dual MIT/GPL");
