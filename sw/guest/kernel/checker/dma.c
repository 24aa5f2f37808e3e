// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Wrappers of the DMA API. Memory is announced after the kernel has given it to
 * the device, and before the kernel takes it back.
 */
#include <linux/dma-mapping.h>
#include <linux/dmapool.h>
#include <linux/scatterlist.h>

#include "checker.h"

static void announce_range(unsigned long site, struct checked_event event)
{
#ifdef CONFIG_DMA_NEED_SYNC
	/* On a coherent machine, the kernel's inline functions would skip every sync. */
	if (event.dev)
		event.dev->dma_skip_sync = false;
#endif
	checker_announce(site, event);
}

static void announce(unsigned long site, enum rc1000_guest_event type, struct device *dev,
		     dma_addr_t address, phys_addr_t physical, size_t bytes,
		     enum dma_data_direction direction)
{
	announce_range(site, (struct checked_event) {
		.type = type,
		.dev = dev,
		.bus_address = address,
		.physical_address = physical,
		.bytes = bytes,
		.direction = direction,
	});
}

/* With no IOMMU, the kernel never merges entries, so each has its own bus address. */
static void announce_list(unsigned long site, enum rc1000_guest_event type, struct device *dev,
			  struct scatterlist *list, int entries, enum dma_data_direction direction)
{
	struct scatterlist *sg;
	int i;

	for_each_sg(list, sg, entries, i)
		announce_range(site, (struct checked_event) {
			.type = type,
			.dev = dev,
			.bus_address = sg_dma_address(sg),
			.physical_address = sg_phys(sg),
			.bytes = sg->length,
			.list = list,
			.direction = direction,
		});
}

static void announce_coherent(unsigned long site, enum rc1000_guest_event type,
			      struct device *dev, dma_addr_t address, size_t bytes)
{
	announce(site, type, dev, address, address, bytes, DMA_BIDIRECTIONAL);
}

static enum rc1000_guest_event unmap_event(unsigned long attrs)
{
	return attrs & DMA_ATTR_SKIP_CPU_SYNC ? RC1000_GUEST_UNMAP_WITHOUT_SYNC : RC1000_GUEST_UNMAP;
}

/* ---- Managed resources. Each record is released just before the kernel's own. */

static void release_record(struct device *dev, void *record)
{
	checker_announce(0, *(struct checked_event *)record);
}

static int is_same_record(struct device *dev, void *record, void *wanted)
{
	const struct checked_event *a = record, *b = wanted;

	return a->pool == b->pool && a->bus_address == b->bus_address;
}

static void announce_at_release(struct device *dev, struct checked_event event, gfp_t gfp)
{
	struct checked_event *record;

	record = devres_alloc(release_record, sizeof(*record), gfp & GFP_KERNEL);
	if (!record)
		return;
	*record = event;
	devres_add(dev, record);
}

/* ---- Coherent memory */

CHECKED(void *, dma_alloc_attrs,
	(struct device *dev, size_t bytes, dma_addr_t *address, gfp_t gfp, unsigned long attrs))
{
	void *memory = dma_alloc_attrs(dev, bytes, address, gfp, attrs);

	if (memory)
		announce_coherent(_RET_IP_, RC1000_GUEST_ALLOCATE, dev, *address, bytes);
	return memory;
}

CHECKED(void, dma_free_attrs,
	(struct device *dev, size_t bytes, void *memory, dma_addr_t address, unsigned long attrs))
{
	if (memory)
		announce_coherent(_RET_IP_, RC1000_GUEST_FREE, dev, address, bytes);
	dma_free_attrs(dev, bytes, memory, address, attrs);
}

CHECKED(void *, dmam_alloc_attrs,
	(struct device *dev, size_t bytes, dma_addr_t *address, gfp_t gfp, unsigned long attrs))
{
	void *memory = dmam_alloc_attrs(dev, bytes, address, gfp, attrs);

	if (!memory)
		return NULL;
	announce_coherent(_RET_IP_, RC1000_GUEST_ALLOCATE, dev, *address, bytes);
	announce_at_release(dev, (struct checked_event) {
		.type = RC1000_GUEST_FREE,
		.dev = dev,
		.bus_address = *address,
		.bytes = bytes,
	}, gfp);
	return memory;
}

CHECKED(void, dmam_free_coherent,
	(struct device *dev, size_t bytes, void *memory, dma_addr_t address))
{
	devres_destroy(dev, release_record, is_same_record,
		       &(struct checked_event) { .bus_address = address });
	announce_coherent(_RET_IP_, RC1000_GUEST_FREE, dev, address, bytes);
	dmam_free_coherent(dev, bytes, memory, address);
}

/* ---- Pools */

static struct dma_pool *announce_pool(unsigned long site, struct dma_pool *pool,
				      struct device *dev, size_t bytes)
{
	if (pool)
		checker_announce(site, (struct checked_event) {
			.type = RC1000_GUEST_CREATE_POOL,
			.dev = dev,
			.bytes = bytes,
			.pool = pool,
		});
	return pool;
}

static struct checked_event pool_event(enum rc1000_guest_event type, struct dma_pool *pool,
				       dma_addr_t address)
{
	return (struct checked_event) {
		.type = type,
		.bus_address = address,
		.physical_address = address,
		.pool = pool,
	};
}

CHECKED(struct dma_pool *, dma_pool_create,
	(const char *name, struct device *dev, size_t bytes, size_t align, size_t boundary))
{
	return announce_pool(_RET_IP_, dma_pool_create(name, dev, bytes, align, boundary), dev,
			     bytes);
}

CHECKED(void, dma_pool_destroy, (struct dma_pool *pool))
{
	checker_announce(_RET_IP_, pool_event(RC1000_GUEST_DESTROY_POOL, pool, 0));
	dma_pool_destroy(pool);
}

CHECKED(struct dma_pool *, dmam_pool_create,
	(const char *name, struct device *dev, size_t bytes, size_t align, size_t boundary))
{
	struct dma_pool *pool = dmam_pool_create(name, dev, bytes, align, boundary);

	if (pool)
		announce_at_release(dev, pool_event(RC1000_GUEST_DESTROY_POOL, pool, 0),
				    GFP_KERNEL);
	return announce_pool(_RET_IP_, pool, dev, bytes);
}

/* A pool does not expose its device, so its record is looked for in all of them. */
CHECKED(void, dmam_pool_destroy, (struct dma_pool *pool))
{
	struct checked_event event = pool_event(RC1000_GUEST_DESTROY_POOL, pool, 0);
	struct pci_dev *pdev = NULL;

	for_each_pci_dev(pdev)
		devres_destroy(&pdev->dev, release_record, is_same_record, &event);
	checker_announce(_RET_IP_, event);
	dmam_pool_destroy(pool);
}

CHECKED(void *, dma_pool_alloc, (struct dma_pool *pool, gfp_t gfp, dma_addr_t *address))
{
	void *block = dma_pool_alloc(pool, gfp, address);

	if (block)
		checker_announce(_RET_IP_, pool_event(RC1000_GUEST_ALLOCATE, pool, *address));
	return block;
}

CHECKED(void, dma_pool_free, (struct dma_pool *pool, void *block, dma_addr_t address))
{
	checker_announce(_RET_IP_, pool_event(RC1000_GUEST_FREE, pool, address));
	dma_pool_free(pool, block, address);
}

/* ---- Streaming mappings */

CHECKED(dma_addr_t, dma_map_page_attrs,
	(struct device *dev, struct page *page, size_t offset, size_t bytes,
	 enum dma_data_direction direction, unsigned long attrs))
{
	dma_addr_t address = dma_map_page_attrs(dev, page, offset, bytes, direction, attrs);

	if (address != DMA_MAPPING_ERROR)
		announce(_RET_IP_, RC1000_GUEST_MAP, dev, address, page_to_phys(page) + offset,
			 bytes, direction);
	return address;
}

CHECKED(void, dma_unmap_page_attrs,
	(struct device *dev, dma_addr_t address, size_t bytes, enum dma_data_direction direction,
	 unsigned long attrs))
{
	checker_preempt(_RET_IP_, RC1000_GUEST_BEFORE_CALL);
	announce(_RET_IP_, unmap_event(attrs), dev, address, 0, bytes, direction);
	dma_unmap_page_attrs(dev, address, bytes, direction, attrs);
}

CHECKED(unsigned int, dma_map_sg_attrs,
	(struct device *dev, struct scatterlist *list, int entries,
	 enum dma_data_direction direction, unsigned long attrs))
{
	unsigned int mapped = dma_map_sg_attrs(dev, list, entries, direction, attrs);

	announce_list(_RET_IP_, RC1000_GUEST_MAP, dev, list, mapped, direction);
	return mapped;
}

CHECKED(int, dma_map_sgtable,
	(struct device *dev, struct sg_table *table, enum dma_data_direction direction,
	 unsigned long attrs))
{
	int err = dma_map_sgtable(dev, table, direction, attrs);

	if (!err)
		announce_list(_RET_IP_, RC1000_GUEST_MAP, dev, table->sgl, table->nents, direction);
	return err;
}

CHECKED(void, dma_unmap_sg_attrs,
	(struct device *dev, struct scatterlist *list, int entries,
	 enum dma_data_direction direction, unsigned long attrs))
{
	checker_preempt(_RET_IP_, RC1000_GUEST_BEFORE_CALL);
	announce_list(_RET_IP_, unmap_event(attrs), dev, list, entries, direction);
	dma_unmap_sg_attrs(dev, list, entries, direction, attrs);
}

/* ---- Memory that is allocated and mapped in one call, and needs syncs */

CHECKED(struct page *, dma_alloc_pages,
	(struct device *dev, size_t bytes, dma_addr_t *address, enum dma_data_direction direction,
	 gfp_t gfp))
{
	struct page *page = dma_alloc_pages(dev, bytes, address, direction, gfp);

	if (page)
		announce(_RET_IP_, RC1000_GUEST_MAP, dev, *address, page_to_phys(page), bytes,
			 direction);
	return page;
}

CHECKED(void, dma_free_pages,
	(struct device *dev, size_t bytes, struct page *page, dma_addr_t address,
	 enum dma_data_direction direction))
{
	announce(_RET_IP_, RC1000_GUEST_UNMAP_WITHOUT_SYNC, dev, address, 0, bytes, direction);
	dma_free_pages(dev, bytes, page, address, direction);
}

CHECKED(struct sg_table *, dma_alloc_noncontiguous,
	(struct device *dev, size_t bytes, enum dma_data_direction direction, gfp_t gfp,
	 unsigned long attrs))
{
	struct sg_table *table = dma_alloc_noncontiguous(dev, bytes, direction, gfp, attrs);

	if (table)
		announce_list(_RET_IP_, RC1000_GUEST_MAP, dev, table->sgl, table->nents, direction);
	return table;
}

CHECKED(void, dma_free_noncontiguous,
	(struct device *dev, size_t bytes, struct sg_table *table,
	 enum dma_data_direction direction))
{
	announce_list(_RET_IP_, RC1000_GUEST_UNMAP_WITHOUT_SYNC, dev, table->sgl, table->nents,
		      direction);
	dma_free_noncontiguous(dev, bytes, table, direction);
}

/* ---- Syncs */

CHECKED(bool, dma_need_sync, (struct device *dev, dma_addr_t address))
{
	return true;
}

CHECKED(void, dma_sync_single_for_cpu,
	(struct device *dev, dma_addr_t address, size_t bytes, enum dma_data_direction direction))
{
	announce(_RET_IP_, RC1000_GUEST_SYNC_FOR_CPU, dev, address, 0, bytes, direction);
	dma_sync_single_for_cpu(dev, address, bytes, direction);
}

CHECKED(void, dma_sync_single_for_device,
	(struct device *dev, dma_addr_t address, size_t bytes, enum dma_data_direction direction))
{
	dma_sync_single_for_device(dev, address, bytes, direction);
	announce(_RET_IP_, RC1000_GUEST_SYNC_FOR_DEVICE, dev, address, 0, bytes, direction);
}

CHECKED(void, dma_sync_sg_for_cpu,
	(struct device *dev, struct scatterlist *list, int entries,
	 enum dma_data_direction direction))
{
	announce_list(_RET_IP_, RC1000_GUEST_SYNC_FOR_CPU, dev, list, entries, direction);
	dma_sync_sg_for_cpu(dev, list, entries, direction);
}

CHECKED(void, dma_sync_sg_for_device,
	(struct device *dev, struct scatterlist *list, int entries,
	 enum dma_data_direction direction))
{
	dma_sync_sg_for_device(dev, list, entries, direction);
	announce_list(_RET_IP_, RC1000_GUEST_SYNC_FOR_DEVICE, dev, list, entries, direction);
}
