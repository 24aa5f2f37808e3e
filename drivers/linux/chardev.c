// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The character device /dev/rc1000-N. The card does DMA directly on the
 * caller's pages. An open file has no state, so any number of processes can
 * share the device.
 */
#include <linux/fs.h>
#include <linux/idr.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "rc1000.h"
#include "rc1000_ioctl.h"

/* The maximum number of bytes pinned at once. Other processes' jobs can run between pieces. */
#define RC1000_PIECE_BYTES	RC1000_CARD_SRAM_BYTES

static DEFINE_IDA(rc1000_ids);

static int rc1000_crypt_piece(struct rc1000 *card, struct rc1000_job *job, unsigned long start)
{
	int count = DIV_ROUND_UP(offset_in_page(start) + job->bytes, PAGE_SIZE);
	struct sg_table table;
	struct page **pages;
	int pinned, err;

	pages = kvmalloc_array(count, sizeof(*pages), GFP_KERNEL);
	if (!pages)
		return -ENOMEM;

	pinned = pin_user_pages_fast(start & PAGE_MASK, count, FOLL_WRITE, pages);
	if (pinned != count) {
		err = pinned < 0 ? pinned : -EFAULT;
		goto unpin;
	}
	err = sg_alloc_table_from_pages_segment(&table, pages, count, offset_in_page(start),
						job->bytes, card->max_segment, GFP_KERNEL);
	if (err)
		goto unpin;

	job->src = table.sgl;
	job->dst = table.sgl;
	err = rc1000_run(card, job);

	sg_free_table(&table);
unpin:
	if (pinned > 0)
		unpin_user_pages_dirty_lock(pages, pinned, pinned == count);
	kvfree(pages);
	return err;
}

static int rc1000_crypt(struct rc1000 *card, struct rc1000_crypt *request)
{
	struct rc1000_job job = {
		.key = request->key,
		.key_bytes = request->key_bytes,
		.counter = request->counter,
	};
	int err = 0;
	u64 done;

	if (request->flags || !rc1000_shell_takes_key(card, request->key_bytes))
		return -EINVAL;
	if (request->data > ULONG_MAX || request->bytes > ULONG_MAX - request->data)
		return -EFAULT;

	for (done = 0; done < request->bytes && !err; done += job.bytes) {
		job.bytes = min_t(u64, request->bytes - done, RC1000_PIECE_BYTES);
		err = rc1000_crypt_piece(card, &job, request->data + done);
	}
	return err == -ESHUTDOWN ? -ENODEV : err;
}

static int rc1000_ioctl_crypt(struct rc1000 *card, struct rc1000_crypt __user *user)
{
	struct rc1000_crypt request;
	int err;

	err = copy_from_user(&request, user, sizeof(request)) ? -EFAULT :
	      rc1000_crypt(card, &request);
	if (!err && copy_to_user(user->counter, request.counter, sizeof(request.counter)))
		err = -EFAULT;
	memzero_explicit(&request, sizeof(request));
	return err;
}

static int rc1000_ioctl_info(struct rc1000 *card, struct rc1000_info __user *user)
{
	struct rc1000_info info = {
		.cipher = card->cipher,
		.lanes = card->lanes,
		.key_sizes = card->key_sizes,
	};

	return copy_to_user(user, &info, sizeof(info)) ? -EFAULT : 0;
}

static struct rc1000 *rc1000_of(struct file *file)
{
	return container_of(file->private_data, struct rc1000, misc);
}

static long rc1000_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	switch (command) {
	case RC1000_GET_INFO:
		return rc1000_ioctl_info(rc1000_of(file), (void __user *)argument);
	case RC1000_CRYPT:
		return rc1000_ioctl_crypt(rc1000_of(file), (void __user *)argument);
	default:
		return -ENOTTY;
	}
}

/*
 * misc_open() calls this under the lock that misc_deregister() takes, so the
 * card cannot be freed during the call.
 */
static int rc1000_open(struct inode *inode, struct file *file)
{
	kref_get(&rc1000_of(file)->ref);
	return nonseekable_open(inode, file);
}

static int rc1000_release(struct inode *inode, struct file *file)
{
	rc1000_put(rc1000_of(file));
	return 0;
}

static const struct file_operations rc1000_fops = {
	.owner = THIS_MODULE,
	.open = rc1000_open,
	.release = rc1000_release,
	.unlocked_ioctl = rc1000_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
};

int rc1000_chardev_add(struct rc1000 *card)
{
	int err;

	card->id = ida_alloc(&rc1000_ids, GFP_KERNEL);
	if (card->id < 0)
		return card->id;

	snprintf(card->name, sizeof(card->name), "rc1000-%d", card->id);
	card->misc.minor = MISC_DYNAMIC_MINOR;
	card->misc.name = card->name;
	card->misc.fops = &rc1000_fops;
	card->misc.parent = &card->pdev->dev;
	err = misc_register(&card->misc);
	if (err)
		ida_free(&rc1000_ids, card->id);
	return err;
}

void rc1000_chardev_remove(struct rc1000 *card)
{
	misc_deregister(&card->misc);
	ida_free(&rc1000_ids, card->id);
}
