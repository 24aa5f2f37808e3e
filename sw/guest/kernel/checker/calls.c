// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The page that is shared with the simulator, and the module's life cycle.
 */
#include <linux/delay.h>
#include <linux/hash.h>
#include <linux/hrtimer.h>
#include <linux/kallsyms.h>
#include <linux/stacktrace.h>

#include "checker.h"

#define DESCRIBED_BITS	10

static struct rc1000_guest_page *shared;
static struct pci_dev *first_device;
/* A cache of the sites whose names the simulator has. */
static struct described_site {
	unsigned long site;
	bool has_line;
} described[1 << DESCRIBED_BITS];

/* Call this with interrupts disabled. */
static void ring(enum rc1000_guest_event type)
{
	shared->event = type;
	pci_bus_write_config_dword(first_device->bus, first_device->devfn,
				   RC1000_GUEST_DOORBELL_OFFSET,
				   virt_to_phys(shared) >> RC1000_GUEST_PAGE_SHIFT);
}

/* Makes @site the current one. Returns whether it is in the module's own source. */
static bool select_site(unsigned long site)
{
	struct described_site *entry = &described[hash_long(site, DESCRIBED_BITS)];

	BUILD_BUG_ON(KSYM_SYMBOL_LEN > RC1000_GUEST_TEXT_BYTES);
	shared->site = site;
	if (entry->site != site) {
		sprint_symbol(shared->text, site);
		ring(RC1000_GUEST_DESCRIBE_SITE);
		*entry = (struct described_site) { site, shared->is_accepted };
	}
	return entry->has_line;
}

/* The compiler may leave a kernel header's function out of line. Its caller is then the site. */
static noinline void select_caller_of(unsigned long site)
{
	unsigned long frames[16];
	unsigned int count = stack_trace_save(frames, ARRAY_SIZE(frames), 0);
	unsigned int i = 0;

	while (i < count && frames[i] != site)
		i++;
	while (++i < count) {
		if (select_site(frames[i]))
			return;
	}
}

static void begin(struct checked_call *call, unsigned long site)
{
	local_irq_save(call->irq_flags);
	call->site = site;
	call->outer_site = shared->site;
	call->outer_task = shared->task;
	call->outer_is_in_handler = shared->is_in_handler;
	shared->site = 0;
	shared->task = current->pid;
	shared->is_in_handler = !in_task();
	if (site && !select_site(site))
		select_caller_of(site);
}

static void end(struct checked_call *call)
{
	shared->site = call->outer_site;
	shared->task = call->outer_task;
	shared->is_in_handler = call->outer_is_in_handler;
	local_irq_restore(call->irq_flags);
}

/*
 * A task that could be preempted sleeps, so other tasks run. Any other caller
 * spins, and takes interrupts if they are enabled.
 */
void checker_preempt(unsigned long site, enum rc1000_guest_event type)
{
	struct checked_call call;
	bool can_sleep;
	ktime_t delay;

	if (!shared->wants_calls)
		return;
	can_sleep = preemptible() && task_is_running(current);
	begin(&call, site);
	shared->can_sleep = can_sleep;
	ring(type);
	delay = shared->delay_ns;
	end(&call);

	if (delay && can_sleep) {
		set_current_state(TASK_UNINTERRUPTIBLE);
		schedule_hrtimeout(&delay, HRTIMER_MODE_REL);
		return;
	}
	for (; delay > 0; delay -= NSEC_PER_USEC)
		udelay(1);
}

void checker_enter(struct checked_call *call, unsigned long site)
{
	checker_preempt(site, RC1000_GUEST_BEFORE_CALL);
	begin(call, site);
}

void checker_leave(struct checked_call *call)
{
	end(call);
	checker_preempt(call->site, RC1000_GUEST_AFTER_CALL);
}

void checker_enter_sleeping(unsigned long site)
{
	struct checked_call call;

	begin(&call, site);
	local_irq_restore(call.irq_flags);
}

void checker_leave_sleeping(void)
{
	shared->site = 0;
}

void checker_announce(unsigned long site, struct checked_event event)
{
	struct pci_dev *pdev = event.dev && dev_is_pci(event.dev) ? to_pci_dev(event.dev) : NULL;
	struct checked_call call;

	if (event.dev && (!pdev || pdev->bus != first_device->bus))
		return;
	begin(&call, site);
	shared->slot = pdev ? PCI_SLOT(pdev->devfn) : 0;
	shared->bus_address = event.bus_address;
	shared->physical_address = event.physical_address;
	shared->bytes = event.bytes;
	shared->pool = (unsigned long)event.pool;
	shared->scatterlist = (unsigned long)event.list;
	shared->direction = event.direction;
	ring(event.type);
	end(&call);
}

static void announce_unbound(void *dev)
{
	checker_announce(0, (struct checked_event) { RC1000_GUEST_UNBOUND, dev });
}

/* The first managed resource of a device is released last, also after a failed probe. */
static int on_bus_event(struct notifier_block *block, unsigned long action, void *dev)
{
	if (action == BUS_NOTIFY_BIND_DRIVER && devm_add_action(dev, announce_unbound, dev))
		return NOTIFY_BAD;
	return NOTIFY_DONE;
}

static int on_module_event(struct notifier_block *block, unsigned long state, void *data)
{
	struct module *module = data;
	struct checked_call call;

	begin(&call, 0);
	/* The module's addresses, or those of its initialisation code, will be used again. */
	memset(described, 0, sizeof(described));
	if (state == MODULE_STATE_GOING) {
		strscpy(shared->text, module->name, sizeof(shared->text));
		ring(RC1000_GUEST_MODULE_UNLOADED);
	}
	end(&call);
	return NOTIFY_DONE;
}

static struct notifier_block bus_block = { .notifier_call = on_bus_event };
static struct notifier_block module_block = { .notifier_call = on_module_event };

/* The module cannot be unloaded, because devices keep pointers to its functions. */
static int __init checker_init(void)
{
	first_device = pci_get_domain_bus_and_slot(0, 0, PCI_DEVFN(RC1000_GUEST_DOORBELL_SLOT, 0));
	if (!first_device)
		return -ENODEV;
	shared = (void *)get_zeroed_page(GFP_KERNEL);
	if (!shared)
		return -ENOMEM;
	shared->magic = RC1000_GUEST_MAGIC;
	checker_announce(0, (struct checked_event) { RC1000_GUEST_START });
	if (!shared->is_accepted) {
		free_page((unsigned long)shared);
		return -EPROTO;
	}
	return bus_register_notifier(&pci_bus_type, &bus_block) ?:
	       register_module_notifier(&module_block);
}
module_init(checker_init);

MODULE_DESCRIPTION("Source lines and DMA mappings for the checker of rc1000-vp");
MODULE_LICENSE("Dual MIT/GPL");
