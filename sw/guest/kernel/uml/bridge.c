// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Connects User-Mode Linux to the simulator, which is its clock, its PCI bus and
 * its console. The kernel is stopped during each request, so a run depends on
 * nothing but its inputs.
 */
#include <linux/console.h>
#include <linux/delay.h>
#include <linux/irq.h>
#include <linux/logic_iomem.h>
#include <linux/miscdevice.h>
#include <linux/panic_notifier.h>
#include <linux/pci.h>
#include <linux/sched/debug.h>
#include <linux/sched/signal.h>
#include <linux/time-internal.h>
#include <mem.h>
#include <os.h>

#include "guest_protocol.h"

#define FIRST_IRQ	32
#define MAX_AREA_BYTES	SZ_16M	/* the limit of logic_iomem */

static int link_fd = -1;
static u64 now_ns;
static struct rc1000_uml_reply latest;
static unsigned long unmasked_lines;

static void transfer(void *data, int bytes, bool sends)
{
	while (bytes > 0) {
		int done = sends ? os_write_file(link_fd, data, bytes) :
				   os_read_file(link_fd, data, bytes);

		if (done == -EINTR)
			continue;
		if (done <= 0)
			os_kill_process(os_getpid(), 0);
		data += done;
		bytes -= done;
	}
}

static void send(struct rc1000_uml_request request, const void *data)
{
	request.time_ns = now_ns;
	transfer(&request, sizeof(request), true);
	if (data)
		transfer((void *)data, request.bytes, true);
}

static void take_interrupts(struct time_travel_event *event);

static struct time_travel_event interrupt_event = { .fn = take_interrupts };

static void schedule_interrupt(void)
{
	if (latest.interrupt_levels & unmasked_lines)
		time_travel_add_event_rel(&interrupt_event, max(latest.time_ns, now_ns) - now_ns +
					  latest.interrupt_latency_ns);
}

/* Call this with interrupts disabled. */
static u64 call(struct rc1000_uml_request request)
{
	send(request, NULL);
	transfer(&latest, sizeof(latest), false);
	schedule_interrupt();
	return latest.value;
}

/* ---- Time */

unsigned long long rc1000_advance(unsigned long long ns);

/*
 * The kernel calls this before it moves its clock to @ns. The result is an
 * earlier time if an interrupt comes first.
 */
unsigned long long rc1000_advance(unsigned long long ns)
{
	while (link_fd >= 0 && ns > latest.free_until_ns) {
		bool was_pending = interrupt_event.pending;

		call((struct rc1000_uml_request) { .operation = RC1000_UML_ADVANCE, .value = ns });
		if (!was_pending && interrupt_event.pending && interrupt_event.time < ns)
			ns = latest.time_ns;
	}
	now_ns = ns;
	return ns;
}

/* ---- Interrupts, which are level-triggered */

static void take_interrupts(struct time_travel_event *event)
{
	unsigned int line;

	for (line = 0; line < RC1000_UML_INTERRUPT_LINES; line++) {
		if (!(latest.interrupt_levels & unmasked_lines & BIT(line)))
			continue;
		unmasked_lines &= ~BIT(line);
		call((struct rc1000_uml_request) {
			.operation = RC1000_UML_INTERRUPT,
			.unit = line,
		});
		generic_handle_irq(FIRST_IRQ + line);
	}
}

static void mask_line(struct irq_data *data)
{
	unmasked_lines &= ~BIT(data->irq - FIRST_IRQ);
}

static void unmask_line(struct irq_data *data)
{
	unmasked_lines |= BIT(data->irq - FIRST_IRQ);
	schedule_interrupt();
}

static struct irq_chip line_chip = {
	.name = "PCI-INTx",
	.irq_mask = mask_line,
	.irq_unmask = unmask_line,
};

static int irq_of(const struct pci_dev *pdev, u8 slot, u8 pin)
{
	return FIRST_IRQ + PCI_SLOT(pdev->devfn) % RC1000_UML_INTERRUPT_LINES;
}

/* ---- The PCI bus */

/* The CPU is blocked for as long as the simulator says, and then takes any interrupt. */
static u64 access(u16 operation, u16 slot, u64 address, u32 bytes, u64 value)
{
	unsigned long flags;

	local_irq_save(flags);
	value = call((struct rc1000_uml_request) {
		.operation = operation,
		.unit = slot,
		.bytes = bytes,
		.address = address,
		.value = value,
	});
	if (latest.time_ns > now_ns)
		ndelay(latest.time_ns - now_ns);
	local_irq_restore(flags);
	return value;
}

static int config_read(struct pci_bus *bus, unsigned int devfn, int where, int bytes, u32 *value)
{
	if (PCI_FUNC(devfn) || where >= PCI_CFG_SPACE_SIZE) {
		PCI_SET_ERROR_RESPONSE(value);
		return PCIBIOS_DEVICE_NOT_FOUND;
	}
	*value = access(RC1000_UML_CONFIG_READ, PCI_SLOT(devfn), where, bytes, 0);
	return PCIBIOS_SUCCESSFUL;
}

static int config_write(struct pci_bus *bus, unsigned int devfn, int where, int bytes, u32 value)
{
	if (PCI_FUNC(devfn) || where >= PCI_CFG_SPACE_SIZE)
		return PCIBIOS_DEVICE_NOT_FOUND;
	access(RC1000_UML_CONFIG_WRITE, PCI_SLOT(devfn), where, bytes, value);
	return PCIBIOS_SUCCESSFUL;
}

static struct pci_ops config_ops = { .read = config_read, .write = config_write };

static unsigned long bar_read(void *base, unsigned int offset, int bytes)
{
	return access(RC1000_UML_READ, 0, (unsigned long)base + offset, bytes, 0);
}

static void bar_write(void *base, unsigned int offset, int bytes, unsigned long value)
{
	access(RC1000_UML_WRITE, 0, (unsigned long)base + offset, bytes, value);
}

/* A block is copied in words where it is aligned, as on x86. */
static int width_at(unsigned int offset, int left)
{
	return offset % 4 == 0 && left >= 4 ? 4 : 1;
}

static void bar_set(void *base, unsigned int offset, u8 value, int bytes)
{
	int width;

	for (; bytes > 0; offset += width, bytes -= width) {
		width = width_at(offset, bytes);
		bar_write(base, offset, width, width == 1 ? value : value * 0x01010101U);
	}
}

static void bar_copy_from(void *base, void *buffer, unsigned int offset, int bytes)
{
	int width;

	for (; bytes > 0; buffer += width, offset += width, bytes -= width) {
		u32 value;

		width = width_at(offset, bytes);
		value = bar_read(base, offset, width);
		memcpy(buffer, &value, width);
	}
}

static void bar_copy_to(void *base, unsigned int offset, const void *buffer, int bytes)
{
	int width;

	for (; bytes > 0; buffer += width, offset += width, bytes -= width) {
		u32 value = 0;

		width = width_at(offset, bytes);
		memcpy(&value, buffer, width);
		bar_write(base, offset, width, value);
	}
}

static const struct logic_iomem_ops bar_ops = {
	.read = bar_read,
	.write = bar_write,
	.set = bar_set,
	.copy_from = bar_copy_from,
	.copy_to = bar_copy_to,
};

static struct resource window = DEFINE_RES_MEM_NAMED(0xe0000000, SZ_256M, "PCI window");
static struct resource bus_numbers = DEFINE_RES_NAMED(0, 1, "PCI bus", IORESOURCE_BUS);

static long map_window(unsigned long offset, size_t bytes, const struct logic_iomem_ops **ops,
		       void **base)
{
	if (bytes > MAX_AREA_BYTES)
		return -E2BIG;
	*ops = &bar_ops;
	*base = (void *)(unsigned long)(window.start + offset);
	return 0;
}

static const struct logic_iomem_region_ops window_ops = { .map = map_window };

static int __init add_bus(void)
{
	struct pci_host_bridge *bridge = pci_alloc_host_bridge(0);
	unsigned int line;

	if (!bridge)
		return -ENOMEM;
	for (line = 0; line < RC1000_UML_INTERRUPT_LINES; line++) {
		irq_set_chip_and_handler(FIRST_IRQ + line, &line_chip, handle_level_irq);
		irq_set_status_flags(FIRST_IRQ + line, IRQ_LEVEL);
	}
	pci_add_resource(&bridge->windows, &window);
	pci_add_resource(&bridge->windows, &bus_numbers);
	bridge->ops = &config_ops;
	bridge->map_irq = irq_of;
	return logic_iomem_add_region(&window, &window_ops) ?: pci_host_probe(bridge);
}

/* ---- Ports. A read stops the whole machine until the simulator has data. */

static struct miscdevice ports[RC1000_UML_PORTS] = {
	[RC1000_UML_PORT_ERRORS].name = "simulator-errors",
	[RC1000_UML_PORT_TERMINAL].name = "simulator-terminal",
	[RC1000_UML_PORT_CONTROL].name = "simulator-control",
	[RC1000_UML_PORT_DISK].name = "simulator-disk",
};

static void output(u16 port, const void *data, u32 bytes)
{
	unsigned long flags;

	local_irq_save(flags);
	send((struct rc1000_uml_request) {
		.operation = RC1000_UML_OUTPUT,
		.unit = port,
		.bytes = bytes,
	}, data);
	local_irq_restore(flags);
}

static u16 port_of(struct file *file)
{
	return (struct miscdevice *)file->private_data - ports;
}

static ssize_t port_write(struct file *file, const char __user *user, size_t bytes, loff_t *at)
{
	void *data;

	bytes = min_t(size_t, bytes, RC1000_UML_MAX_DATA_BYTES);
	data = vmemdup_user(user, bytes);
	if (IS_ERR(data))
		return PTR_ERR(data);
	output(port_of(file), data, bytes);
	kvfree(data);
	return bytes;
}

static ssize_t port_read(struct file *file, char __user *user, size_t bytes, loff_t *at)
{
	unsigned long flags;
	char data[256];

	local_irq_save(flags);
	bytes = call((struct rc1000_uml_request) {
		.operation = RC1000_UML_INPUT,
		.unit = port_of(file),
		.bytes = min(bytes, sizeof(data)),
	});
	transfer(data, bytes, false);
	local_irq_restore(flags);
	return copy_to_user(user, data, bytes) ? -EFAULT : bytes;
}

static const struct file_operations port_fops = { .read = port_read, .write = port_write };

static void log_write(struct console *console, const char *text, unsigned int bytes)
{
	output(RC1000_UML_PORT_LOG, text, bytes);
}

static struct console log_console = {
	.name = "simulator",
	.write = log_write,
	.flags = CON_ENABLED | CON_PRINTBUFFER,
};

/* A program that is blocked in a module says more than a kernel thread that waits for work. */
static void show_stacks(unsigned int kind)
{
	struct task_struct *process, *task;

	rcu_read_lock();
	for_each_process_thread(process, task) {
		if (task != current && (task->flags & PF_KTHREAD) == kind)
			show_stack(task, NULL, KERN_EMERG);
	}
	rcu_read_unlock();
}

/* The simulator kills the kernel, which would otherwise dump core. */
static int on_panic(struct notifier_block *block, unsigned long action, void *text)
{
	struct pt_regs *regs = current->thread.segv_regs;

	if (regs)
		pr_emerg("RIP: %pS\n", (void *)PT_REGS_IP(regs));
	while (call((struct rc1000_uml_request) { .operation = RC1000_UML_PANIC })) {
		show_stacks(0);
		show_stacks(PF_KTHREAD);
	}
	return NOTIFY_DONE;
}

static struct notifier_block panic_block = { .notifier_call = on_panic, .priority = INT_MAX };

/* ---- Start-up */

static int __init connect(char *argument)
{
	struct rc1000_uml_request start = {
		.operation = RC1000_UML_START,
		.value = RC1000_UML_VERSION,
	};
	unsigned long long offset;
	int ram_fd = phys_mapping(0, &offset);

	if (kstrtoint(argument, 10, &link_fd) ||
	    os_sendmsg_fds(link_fd, &start, sizeof(start), &ram_fd, 1) != sizeof(start))
		panic("rc1000_link is not the simulator's socket");
	atomic_notifier_chain_register(&panic_notifier_list, &panic_block);
	return 1;
}
__setup("rc1000_link=", connect);

static int __init add_console(void)
{
	if (link_fd >= 0)
		register_console(&log_console);
	return 0;
}
console_initcall(add_console);

static int __init add_devices(void)
{
	unsigned int port;
	int err = 0;

	if (link_fd < 0)
		return -ENODEV;
	for (port = RC1000_UML_PORT_ERRORS; port < RC1000_UML_PORTS && !err; port++) {
		ports[port].minor = MISC_DYNAMIC_MINOR;
		ports[port].fops = &port_fops;
		err = misc_register(&ports[port]);
	}
	return err ?: add_bus();
}
device_initcall(add_devices);
