/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Every file of a checked module is compiled with this header first. It sends
 * the module's calls to the checker module. Only the linker's symbols change,
 * and no declaration is included, so the module's source means what it did.
 */
#ifndef RC1000_REDIRECT_H
#define RC1000_REDIRECT_H

#include <generated/autoconf.h>

#define RC1000_PRAGMA(text)	_Pragma(#text)
#define RC1000_ALIAS(name, to)	RC1000_PRAGMA(redefine_extname name rc1000_checked_##to)
#define RC1000_REDIRECT(name)	RC1000_ALIAS(name, name)

/* On x86 these are inline functions, which asm/io.h in this folder replaces. */
#ifdef CONFIG_UML
RC1000_ALIAS(__raw_readb, readb)
RC1000_ALIAS(__raw_readw, readw)
RC1000_ALIAS(__raw_readl, readl)
RC1000_ALIAS(__raw_readq, readq)
RC1000_ALIAS(__raw_writeb, writeb)
RC1000_ALIAS(__raw_writew, writew)
RC1000_ALIAS(__raw_writel, writel)
RC1000_ALIAS(__raw_writeq, writeq)
RC1000_ALIAS(__iowrite32_copy, iowrite32_copy)
#endif

RC1000_REDIRECT(ioread8)
RC1000_REDIRECT(ioread16)
RC1000_REDIRECT(ioread16be)
RC1000_REDIRECT(ioread32)
RC1000_REDIRECT(ioread32be)
RC1000_REDIRECT(ioread8_rep)
RC1000_REDIRECT(ioread16_rep)
RC1000_REDIRECT(ioread32_rep)
RC1000_REDIRECT(iowrite8)
RC1000_REDIRECT(iowrite16)
RC1000_REDIRECT(iowrite16be)
RC1000_REDIRECT(iowrite32)
RC1000_REDIRECT(iowrite32be)
RC1000_REDIRECT(iowrite8_rep)
RC1000_REDIRECT(iowrite16_rep)
RC1000_REDIRECT(iowrite32_rep)
RC1000_ALIAS(__ioread32_copy, ioread32_copy)
RC1000_REDIRECT(memcpy_fromio)
RC1000_REDIRECT(memcpy_toio)
RC1000_REDIRECT(memset_io)

RC1000_REDIRECT(pci_read_config_byte)
RC1000_REDIRECT(pci_read_config_word)
RC1000_REDIRECT(pci_read_config_dword)
RC1000_REDIRECT(pci_write_config_byte)
RC1000_REDIRECT(pci_write_config_word)
RC1000_REDIRECT(pci_write_config_dword)
RC1000_REDIRECT(pci_status_get_and_clear_errors)
RC1000_REDIRECT(pci_set_master)
RC1000_REDIRECT(pci_clear_master)
RC1000_REDIRECT(pci_enable_device)
RC1000_REDIRECT(pci_enable_device_mem)
RC1000_REDIRECT(pcim_enable_device)
RC1000_REDIRECT(pci_disable_device)

RC1000_REDIRECT(dma_alloc_attrs)
RC1000_REDIRECT(dma_free_attrs)
RC1000_REDIRECT(dmam_alloc_attrs)
RC1000_REDIRECT(dmam_free_coherent)
RC1000_REDIRECT(dma_alloc_pages)
RC1000_REDIRECT(dma_free_pages)
RC1000_REDIRECT(dma_alloc_noncontiguous)
RC1000_REDIRECT(dma_free_noncontiguous)
RC1000_REDIRECT(dma_map_page_attrs)
RC1000_REDIRECT(dma_unmap_page_attrs)
RC1000_REDIRECT(dma_map_sg_attrs)
RC1000_REDIRECT(dma_map_sgtable)
RC1000_REDIRECT(dma_unmap_sg_attrs)
RC1000_REDIRECT(dma_pool_create)
RC1000_REDIRECT(dma_pool_destroy)
RC1000_REDIRECT(dmam_pool_create)
RC1000_REDIRECT(dmam_pool_destroy)
RC1000_REDIRECT(dma_pool_alloc)
RC1000_REDIRECT(dma_pool_free)

/* Linux 6.10 renamed these, and put inline functions around them. */
#ifdef CONFIG_DMA_NEED_SYNC
#define RC1000_REDIRECT_SYNC(name)	RC1000_ALIAS(__##name, name)
#else
#define RC1000_REDIRECT_SYNC(name)	RC1000_REDIRECT(name)
#endif
RC1000_REDIRECT_SYNC(dma_need_sync)
RC1000_REDIRECT_SYNC(dma_sync_single_for_cpu)
RC1000_REDIRECT_SYNC(dma_sync_single_for_device)
RC1000_REDIRECT_SYNC(dma_sync_sg_for_cpu)
RC1000_REDIRECT_SYNC(dma_sync_sg_for_device)

#endif
