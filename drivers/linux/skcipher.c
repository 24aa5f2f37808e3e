// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * ctr(aes) for the kernel's crypto API.
 *
 * A transform can outlive a card, and an algorithm that is in use cannot be
 * unregistered. The algorithm is therefore registered with the first AES card
 * and stays until the module is unloaded, which cannot happen while it has
 * users. Requests fall back to the CPU if no card supports the key size, or if
 * the card has been removed.
 */
#include <crypto/aes.h>
#include <crypto/algapi.h>
#include <crypto/internal/skcipher.h>
#include <linux/module.h>
#include <linux/workqueue.h>

#include "rc1000.h"

struct rc1000_transform {
	u8 key[AES_MAX_KEY_SIZE];
	struct crypto_aes_ctx aes;
};

#define RC1000_QUEUE_DEPTH	64

/* A request may come from a softirq, but a job sleeps, so a worker processes this queue. */
static DEFINE_SPINLOCK(rc1000_queue_lock);
static struct crypto_queue rc1000_queue;
static struct workqueue_struct *rc1000_worker;

static DEFINE_MUTEX(rc1000_cards_lock);
static LIST_HEAD(rc1000_cards);

/* Separate from rc1000_cards_lock, because registration waits for self-tests that use the cards. */
static DEFINE_MUTEX(rc1000_alg_lock);
static bool rc1000_alg_registered;

static struct rc1000 *rc1000_get_card_for(unsigned int key_bytes)
{
	struct rc1000 *card, *found = NULL;

	mutex_lock(&rc1000_cards_lock);
	list_for_each_entry(card, &rc1000_cards, aes_node) {
		if (rc1000_shell_takes_key(card, key_bytes)) {
			kref_get(&card->ref);
			found = card;
			break;
		}
	}
	mutex_unlock(&rc1000_cards_lock);
	return found;
}

static int rc1000_crypt_on_cpu(struct skcipher_request *req, const struct crypto_aes_ctx *aes)
{
	u8 stream[AES_BLOCK_SIZE];
	struct skcipher_walk walk;
	int err;

	err = skcipher_walk_virt(&walk, req, false);
	while (walk.nbytes) {
		/* Only the last step can be less than a block. */
		unsigned int bytes = min_t(unsigned int, walk.nbytes, AES_BLOCK_SIZE);

		aes_encrypt(aes, stream, walk.iv);
		crypto_xor_cpy(walk.dst.virt.addr, walk.src.virt.addr, stream, bytes);
		crypto_inc(walk.iv, AES_BLOCK_SIZE);
		err = skcipher_walk_done(&walk, walk.nbytes - bytes);
	}
	memzero_explicit(stream, sizeof(stream));
	return err;
}

static int rc1000_serve(struct skcipher_request *req)
{
	struct rc1000_transform *transform = crypto_skcipher_ctx(crypto_skcipher_reqtfm(req));
	struct rc1000_job job = {
		.key = transform->key,
		.key_bytes = transform->aes.key_length,
		.counter = req->iv,
		.src = req->src,
		.dst = req->dst,
		.bytes = req->cryptlen,
	};
	struct rc1000 *card = rc1000_get_card_for(job.key_bytes);
	int err = -ESHUTDOWN;

	if (card) {
		err = rc1000_run(card, &job);
		rc1000_put(card);
	}
	return err == -ESHUTDOWN ? rc1000_crypt_on_cpu(req, &transform->aes) : err;
}

static void rc1000_complete(struct crypto_async_request *request, int err)
{
	local_bh_disable();
	skcipher_request_complete(skcipher_request_cast(request), err);
	local_bh_enable();
}

static void rc1000_drain(struct work_struct *work)
{
	for (;;) {
		struct crypto_async_request *request, *backlog;

		spin_lock_bh(&rc1000_queue_lock);
		backlog = crypto_get_backlog(&rc1000_queue);
		request = crypto_dequeue_request(&rc1000_queue);
		spin_unlock_bh(&rc1000_queue_lock);
		if (!request)
			return;

		if (backlog)
			rc1000_complete(backlog, -EINPROGRESS);
		rc1000_complete(request, rc1000_serve(skcipher_request_cast(request)));
		cond_resched();
	}
}

static DECLARE_WORK(rc1000_work, rc1000_drain);

static int rc1000_submit(struct skcipher_request *req)
{
	int ret;

	if (!req->cryptlen)
		return 0;
	spin_lock_bh(&rc1000_queue_lock);
	ret = crypto_enqueue_request(&rc1000_queue, &req->base);
	spin_unlock_bh(&rc1000_queue_lock);
	queue_work(rc1000_worker, &rc1000_work);
	return ret;
}

static int rc1000_setkey(struct crypto_skcipher *tfm, const u8 *key, unsigned int bytes)
{
	struct rc1000_transform *transform = crypto_skcipher_ctx(tfm);
	int err = aes_expandkey(&transform->aes, key, bytes);

	if (!err)
		memcpy(transform->key, key, bytes);
	return err;
}

static struct skcipher_alg rc1000_alg = {
	.base = {
		.cra_name = "ctr(aes)",
		.cra_driver_name = "ctr-aes-rc1000",
		.cra_priority = 300,
		.cra_flags = CRYPTO_ALG_ASYNC | CRYPTO_ALG_KERN_DRIVER_ONLY,
		.cra_blocksize = 1,
		.cra_ctxsize = sizeof(struct rc1000_transform),
		.cra_module = THIS_MODULE,
	},
	.min_keysize = AES_MIN_KEY_SIZE,
	.max_keysize = AES_MAX_KEY_SIZE,
	.ivsize = AES_BLOCK_SIZE,
	.chunksize = AES_BLOCK_SIZE,
	.setkey = rc1000_setkey,
	.encrypt = rc1000_submit,
	.decrypt = rc1000_submit,
};

int rc1000_skcipher_add(struct rc1000 *card)
{
	int err = 0;

	INIT_LIST_HEAD(&card->aes_node);
	if (card->cipher != RC1000_CIPHER_AES)
		return 0;

	mutex_lock(&rc1000_cards_lock);
	list_add_tail(&card->aes_node, &rc1000_cards);
	mutex_unlock(&rc1000_cards_lock);

	mutex_lock(&rc1000_alg_lock);
	if (!rc1000_alg_registered)
		err = crypto_register_skcipher(&rc1000_alg);
	rc1000_alg_registered = !err;
	mutex_unlock(&rc1000_alg_lock);

	if (err) {
		rc1000_skcipher_remove(card);
		return err;
	}

	/*
	 * From Linux 6.12 the self-tests run in the background. A look-up waits
	 * for them, so that the card is idle when the probe returns.
	 */
	if (!crypto_has_skcipher(rc1000_alg.base.cra_driver_name, 0, 0))
		pci_warn(card->pdev, "ctr(aes) has failed its self-tests\n");
	return 0;
}

void rc1000_skcipher_remove(struct rc1000 *card)
{
	mutex_lock(&rc1000_cards_lock);
	list_del_init(&card->aes_node);
	mutex_unlock(&rc1000_cards_lock);
}

int __init rc1000_skcipher_init(void)
{
	crypto_init_queue(&rc1000_queue, RC1000_QUEUE_DEPTH);
	rc1000_worker = alloc_ordered_workqueue("rc1000", WQ_MEM_RECLAIM);
	return rc1000_worker ? 0 : -ENOMEM;
}

void rc1000_skcipher_exit(void)
{
	if (rc1000_alg_registered)
		crypto_unregister_skcipher(&rc1000_alg);
	destroy_workqueue(rc1000_worker);
}
