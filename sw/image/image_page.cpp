#include "sw/image/image_page.h"

#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "base/units.h"
#include "sw/html/page.h"
#include "sw/image/image_file.h"

namespace rc1000::image {
namespace {

constexpr std::uint32_t kMaxThumbnailSide = 720;

// Encrypts the pixels in ECB mode. A partial last cipher block stays unencrypted.
Image under_ecb(Image image, std::span<const std::uint8_t> key) {
  const std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> context(EVP_CIPHER_CTX_new(),
                                                                           EVP_CIPHER_CTX_free);
  const std::string name = fmt::format("aes-{}-ecb", 8 * key.size());
  std::uint8_t* data = image.pixels.data();
  auto bytes = static_cast<int>(image.pixels.size() / RC1000_BLOCK_BYTES * RC1000_BLOCK_BYTES);
  if (!context ||
      EVP_EncryptInit(context.get(), EVP_get_cipherbyname(name.c_str()), key.data(), nullptr) !=
          1 ||
      EVP_EncryptUpdate(context.get(), data, &bytes, data, bytes) != 1) {
    throw run_failed("OpenSSL could not encrypt in ECB mode");
  }
  return image;
}

// Takes every nth pixel, since averaging would turn noise into grey.
Image thumbnail_of(const Image& image) {
  const std::uint32_t step = (std::max(image.width, image.height) - 1) / kMaxThumbnailSide + 1;
  Image small{(image.width - 1) / step + 1, (image.height - 1) / step + 1, image.channels};
  small.colour_profile = image.colour_profile;
  for (std::size_t y = 0; y < image.height; y += step) {
    for (std::size_t x = 0; x < image.width; x += step) {
      const std::size_t pixel = y * image.row_bytes() + x * image.pixel_bytes();
      for (std::size_t channel = 0; channel < image.channels; ++channel) {
        small.pixels.push_back(image.pixels[pixel + channel * image.sample_bytes]);
      }
    }
  }
  return small;
}

std::string in_base64(const Bytes& bytes) {
  Bytes text((bytes.size() + 2) / 3 * 4 + 1);
  const int length = EVP_EncodeBlock(text.data(), bytes.data(), static_cast<int>(bytes.size()));
  return {text.begin(), text.begin() + length};
}

// For each channel, the share of the pixels that have each value. A 16-bit one counts by its high
// byte.
using Histogram = std::vector<std::array<double, 256>>;

Histogram histogram_of(const Image& image) {
  Histogram histogram(image.channels);
  const double share = 1.0 / image.width / image.height;
  for (std::size_t at = 0; at < image.pixels.size();) {
    for (auto& channel : histogram) {
      channel[image.pixels[at]] += share;
      at += image.sample_bytes;
    }
  }
  return histogram;
}

double mean_entropy(const Histogram& histogram) {
  double bits = 0;
  for (const auto& channel : histogram) {
    for (const double share : channel) bits -= share > 0 ? share * std::log2(share) : 0;
  }
  return std::max(0.0, bits / static_cast<double>(histogram.size()));
}

// All histograms on a page share a square-root scale, which shows both tall peaks and low values.
std::string histogram_svg(const Histogram& histogram, double highest) {
  constexpr const char* kColours[] = {"#d55e00", "#009e73", "#0072b2"};
  std::string svg =
      "<svg viewBox='0 0 340 132' role=img aria-label=Histogram>"
      "<path class=axis d='M42 10V110H334' fill=none />"
      "<text x=42 y=127>0</text><text x=334 y=127 text-anchor=end>255</text>"
      "<text x=37 y=113 text-anchor=end>0%</text>";
  svg += fmt::format("<text x=37 y=15 text-anchor=end>{:.{}f}%</text>", 100 * highest,
                     highest < 0.1 ? 1 : 0);
  for (std::size_t channel = 0; channel < histogram.size(); ++channel) {
    const bool is_alpha = histogram.size() % 2 == 0 && channel + 1 == histogram.size();
    svg +=
        fmt::format("<polyline stroke='{}' points='", is_alpha               ? "#aab4c1"
                                                      : histogram.size() < 3 ? "#1b2430"
                                                                             : kColours[channel]);
    for (std::size_t value = 0; value < histogram[channel].size(); ++value) {
      svg += fmt::format("{:.1f},{:.1f} ", 44 + 1.135 * static_cast<double>(value),
                         110 - 100 * std::sqrt(histogram[channel][value] / highest));
    }
    svg += "'/>";
  }
  return svg + "</svg>";
}

struct View {
  const char* title;
  const Image& image;
  Histogram histogram = histogram_of(image);
};

std::string figures_of(std::span<const View> views) {
  double highest = 0;
  for (const View& view : views) {
    for (const auto& channel : view.histogram)
      highest = std::max(highest, std::ranges::max(channel));
  }
  std::string html = "<div class=row>\n";
  for (const View& view : views) {
    html += fmt::format(
        "<figure><figcaption><b>{0}</b><span>Entropy: {1:.3f} of 8 bits a "
        "sample</span></figcaption>"
        "<img alt='{0}' src='data:image/png;base64,{2}'>{3}</figure>\n",
        view.title, mean_entropy(view.histogram),
        in_base64(encode_image("PNG", thumbnail_of(view.image))),
        histogram_svg(view.histogram, highest));
  }
  return html + "</div>\n";
}

}  // namespace

std::string image_page(const ImagePage& job) {
  const Image& clear = job.decrypts ? job.after : job.before;
  const Image ecb = under_ecb(clear, job.key);
  const std::array<View, 3> views = {
      View{job.decrypts ? "Encrypted" : "Original", job.before},
      View{job.decrypts ? "Decrypted" : "Encrypted in counter mode", job.after},
      View{"What ECB would have leaked", ecb}};
  const std::string body = fmt::format(
      "<p>{} &times; {} pixels of {}: {} through AES-{}. This page shows the image in "
      "clear.</p>\n"
      "{}<p>ECB turns equal blocks into equal blocks, so flat areas keep their outlines. Counter "
      "mode "
      "gives each block a key stream of its own. The ECB image is OpenSSL's, with the same "
      "key.</p>\n"
      "<p><small>A histogram has a line for each channel, with the share of the pixels at each "
      "value "
      "on a square-root scale.</small></p>\n<h2>Counters, in simulated time</h2>\n{}",
      clear.width, clear.height, clear.kind(), format_bytes(clear.pixels.size()),
      8 * job.key.size(), figures_of(views), html::table(jobs::table_of(job.report), "lr"));
  return html::page(fmt::format("{}, {}", job.name, job.decrypts ? "decrypted" : "encrypted"),
                    body);
}

}  // namespace rc1000::image
