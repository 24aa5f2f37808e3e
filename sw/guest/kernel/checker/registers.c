// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Wrappers of the functions that access a BAR or configuration space.
 */
#include <linux/io.h>

#include "checker.h"

#define CHECKED_VALUE(type, name, parameters, expression) \
	CHECKED(type, name, parameters) \
	{ \
		struct checked_call call; \
		type result; \
		checker_enter(&call, _RET_IP_); \
		result = expression; \
		checker_leave(&call); \
		return result; \
	}

#define CHECKED_VOID(name, parameters, statement) \
	CHECKED(void, name, parameters) \
	{ \
		struct checked_call call; \
		checker_enter(&call, _RET_IP_); \
		statement; \
		checker_leave(&call); \
	}

#define CHECKED_REGISTER(type, read, write) \
	CHECKED_VALUE(type, read, (void __iomem *address), read(address)) \
	CHECKED_VOID(write, (type value, void __iomem *address), write(value, address))

CHECKED_REGISTER(u8, readb, writeb)
CHECKED_REGISTER(u16, readw, writew)
CHECKED_REGISTER(u32, readl, writel)
CHECKED_REGISTER(u64, readq, writeq)

#define CHECKED_IOMAP(type, width) \
	CHECKED_VALUE(unsigned int, ioread##width, (void __iomem *address), \
		      ioread##width(address)) \
	CHECKED_VOID(iowrite##width, (type value, void __iomem *address), \
		     iowrite##width(value, address))

CHECKED_IOMAP(u8, 8)
CHECKED_IOMAP(u16, 16)
CHECKED_IOMAP(u16, 16be)
CHECKED_IOMAP(u32, 32)
CHECKED_IOMAP(u32, 32be)

#define CHECKED_REPEATED(width) \
	CHECKED_VOID(ioread##width##_rep, (void __iomem *from, void *to, unsigned long count), \
		     ioread##width##_rep(from, to, count)) \
	CHECKED_VOID(iowrite##width##_rep, (void __iomem *to, void *from, unsigned long count), \
		     iowrite##width##_rep(to, from, count))

CHECKED_REPEATED(8)
CHECKED_REPEATED(16)
CHECKED_REPEATED(32)

CHECKED_VOID(iowrite32_copy, (void __iomem *to, void *from, size_t count),
	     __iowrite32_copy(to, from, count))
CHECKED_VOID(ioread32_copy, (void *to, void __iomem *from, size_t count),
	     __ioread32_copy(to, from, count))
CHECKED_VOID(memcpy_fromio, (void *to, void __iomem *from, size_t bytes),
	     memcpy_fromio(to, from, bytes))
CHECKED_VOID(memcpy_toio, (void __iomem *to, void *from, size_t bytes),
	     memcpy_toio(to, from, bytes))
CHECKED_VOID(memset_io, (void __iomem *to, int value, size_t bytes), memset_io(to, value, bytes))

#define CHECKED_CONFIG(type, width) \
	CHECKED_VALUE(int, pci_read_config_##width, (struct pci_dev *pdev, int where, void *to), \
		      pci_read_config_##width(pdev, where, to)) \
	CHECKED_VALUE(int, pci_write_config_##width, (struct pci_dev *pdev, int where, type value), \
		      pci_write_config_##width(pdev, where, value))

CHECKED_CONFIG(u8, byte)
CHECKED_CONFIG(u16, word)
CHECKED_CONFIG(u32, dword)

CHECKED_VALUE(int, pci_status_get_and_clear_errors, (struct pci_dev *pdev),
	      pci_status_get_and_clear_errors(pdev))
CHECKED_VOID(pci_set_master, (struct pci_dev *pdev), pci_set_master(pdev))
CHECKED_VOID(pci_clear_master, (struct pci_dev *pdev), pci_clear_master(pdev))

#define CHECKED_ENABLE(name) \
	CHECKED(int, name, (struct pci_dev *pdev)) \
	{ \
		int err; \
		checker_enter_sleeping(_RET_IP_); \
		err = name(pdev); \
		checker_leave_sleeping(); \
		return err; \
	}

CHECKED_ENABLE(pci_enable_device)
CHECKED_ENABLE(pci_enable_device_mem)
CHECKED_ENABLE(pcim_enable_device)

CHECKED(void, pci_disable_device, (struct pci_dev *pdev))
{
	checker_enter_sleeping(_RET_IP_);
	pci_disable_device(pdev);
	checker_leave_sleeping();
}
