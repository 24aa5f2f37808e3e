// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The protocol of the FPGA's shell. Commands are bytes on the board's control
 * port, and replies are bytes on its status port.
 */
#include <linux/delay.h>
#include <linux/log2.h>
#include <linux/module.h>

#include <rc1000/shell_protocol.h>

#include "rc1000.h"

/* Lanes do not report progress, so a design that signals busy is allowed this many timeouts. */
#define RC1000_BUSY_TIMEOUTS	100

static u8 fifo_depth = 4;
module_param(fifo_depth, byte, 0444);
MODULE_PARM_DESC(fifo_depth, "Blocks in each FIFO: 2, 4 (default), ... 64");

static u8 access_cycles = 1;
module_param(access_cycles, byte, 0444);
MODULE_PARM_DESC(access_cycles, "Memory clocks for an SRAM access: 1 (default) to 16");

int __init rc1000_shell_check_parameters(void)
{
	if (!is_power_of_2(fifo_depth) || fifo_depth < 2 ||
	    fifo_depth > RC1000_SHELL_MAX_FIFO_DEPTH ||
	    !access_cycles || access_cycles > RC1000_SHELL_MAX_ACCESS_CYCLES) {
		pr_err(KBUILD_MODNAME ": fifo_depth or access_cycles is out of range\n");
		return -EINVAL;
	}
	return 0;
}

static int rc1000_send(struct rc1000 *card, const u8 *bytes, unsigned int count)
{
	while (count--) {
		int ret = rc1000_poll(card, RC1000_BOARD_FPGA_STATE,
				      RC1000_BOARD_FPGA_STATE_CONTROL_FULL, 0);

		if (ret < 0)
			return ret;
		writel(*bytes++, card->board + RC1000_BOARD_CONTROL);
	}
	return 0;
}

static int rc1000_command(struct rc1000 *card, u8 command, const u8 *argument, unsigned int count)
{
	return rc1000_send(card, &command, 1) ?: rc1000_send(card, argument, count);
}

static int rc1000_receive(struct rc1000 *card, u8 *bytes, unsigned int count)
{
	while (count--) {
		int ret = rc1000_poll(card, RC1000_BOARD_STATUS, RC1000_BOARD_STATUS_VALID,
				      RC1000_BOARD_STATUS_VALID);

		if (ret < 0)
			return ret;
		*bytes++ = ret & RC1000_BOARD_STATUS_DATA;
	}
	return 0;
}

/* Resets the shell from any state, even in the middle of a command. This discards the key. */
int rc1000_shell_reset(struct rc1000 *card)
{
	/* Reset must span several edges of both clocks, whose longest period is 2.5 us. */
	writel(RC1000_BOARD_FPGA_RESET_ASSERT, card->board + RC1000_BOARD_FPGA_RESET);
	readl(card->board + RC1000_BOARD_FPGA_RESET);
	usleep_range(20, 100);
	writel(0, card->board + RC1000_BOARD_FPGA_RESET);

	return rc1000_command(card, RC1000_SHELL_FIFO_DEPTH, &fifo_depth, 1) ?:
	       rc1000_command(card, RC1000_SHELL_ACCESS_CYCLES, &access_cycles, 1);
}

int rc1000_shell_identify(struct rc1000 *card)
{
	struct {
		u8 command, version, cipher, lanes, key_sizes;
	} reply;
	int err;

	err = rc1000_command(card, RC1000_SHELL_IDENTIFY, NULL, 0) ?:
	      rc1000_receive(card, (u8 *)&reply, sizeof(reply));
	if (err)
		return err;
	if (reply.command != RC1000_SHELL_IDENTIFY || reply.version != RC1000_SHELL_VERSION ||
	    !reply.lanes || reply.lanes > RC1000_CARD_BANKS)
		return -EPROTO;

	card->cipher = reply.cipher;
	card->lanes = reply.lanes;
	card->key_sizes = reply.key_sizes;
	return 0;
}

bool rc1000_shell_takes_key(const struct rc1000 *card, unsigned int bytes)
{
	if (bytes != 16 && bytes != 24 && bytes != 32)
		return false;
	return !card->key_sizes || (card->key_sizes & BIT(RC1000_KEY_SIZE(bytes)));
}

int rc1000_shell_load_key(struct rc1000 *card, const u8 *key, unsigned int bytes)
{
	if (!card->key_sizes)
		return 0;
	return rc1000_command(card, RC1000_SHELL_LOAD_KEY + RC1000_KEY_SIZE(bytes), key, bytes);
}

int rc1000_shell_arm(struct rc1000 *card, unsigned int lane, const u8 *counter, u32 blocks)
{
	__le32 count = cpu_to_le32(blocks);

	return rc1000_command(card, RC1000_SHELL_ARM + lane, counter, RC1000_BLOCK_BYTES) ?:
	       rc1000_send(card, (u8 *)&count, RC1000_SHELL_COUNT_BYTES);
}

int rc1000_shell_start(struct rc1000 *card, u32 lanes)
{
	return rc1000_command(card, RC1000_SHELL_START + lanes, NULL, 0);
}

/* Returns the next status byte, or an error. The design's output pin is high while it is busy. */
static int rc1000_await_byte(struct rc1000 *card)
{
	unsigned long timeout = msecs_to_jiffies(rc1000_timeout_ms);
	unsigned long deadline = jiffies + timeout;
	unsigned int timeouts = 0;

	for (;;) {
		/*
		 * Read the pin first, so that a lane that finishes between the
		 * reads is not missed.
		 */
		bool late = time_after(jiffies, deadline);
		bool busy = late && (readl(card->plx + PLX9080_CNTRL) & PLX9080_CNTRL_USER_IN);
		u32 status = readl(card->board + RC1000_BOARD_STATUS);
		int err;

		if (PCI_POSSIBLE_ERROR(status))
			return -ENODEV;
		if (status & RC1000_BOARD_STATUS_VALID)
			return status & RC1000_BOARD_STATUS_DATA;
		if (late && (!busy || ++timeouts == RC1000_BUSY_TIMEOUTS))
			return -ETIMEDOUT;
		if (late)
			deadline = jiffies + timeout;

		writel(RC1000_BOARD_IRQ_STATUS_FULL, card->board + RC1000_BOARD_IRQ_ENABLE);
		err = rc1000_sleep(card);
		writel(0, card->board + RC1000_BOARD_IRQ_ENABLE);
		if (err)
			return err;
	}
}

/* Waits until *@finished contains all of @lanes. Other lanes that finish are added too. */
int rc1000_shell_await(struct rc1000 *card, u32 lanes, u32 *finished)
{
	while (lanes & ~*finished) {
		int byte = rc1000_await_byte(card);

		if (byte < 0)
			return byte;
		if ((byte & ~RC1000_SHELL_DETAIL) != RC1000_SHELL_DONE) {
			pci_err(card->pdev, "the FPGA sent the status %#04x\n", byte);
			return -EIO;
		}
		*finished |= byte & RC1000_SHELL_DETAIL;
	}
	return 0;
}
