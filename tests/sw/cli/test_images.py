"""`rc1000 image`. Netpbm makes the inputs and reads the outputs."""

import base64
import itertools
import random
import re
import struct
import zlib

from harness import CIPHER, ProgramTest, openssl

PASS = ("--pass", "pass:sesame")
FAST = ("--device=cpu", "--fidelity=fast")
WIDTH, HEIGHT = 37, 21
D50 = (0xF6D6, 0x10000, 0xD32D)  # the illuminant in every ICC header


def noise(channels, most=255):
    header = f"P{5 if channels == 1 else 6}\n{WIDTH} {HEIGHT}\n{most}\n".encode()
    return header + random.Random(channels).randbytes(
        WIDTH * HEIGHT * channels * (1 + (most > 255))
    )


def bmp(bits, compression, between, rows, height=2, info=40):
    """A BMP file one pixel wide. `between` follows the first 40 bytes of the info header."""
    fields = (0, 0, 54 + len(between), info, 1, height, 1, bits, compression)
    return b"BM" + struct.pack("<IIIIiiHHI20x", *fields) + between + rows


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(pixels, width=1, height=1, channels=3, bits=8, before=b"", after=b""):
    """`before` and `after` are chunks on either side of the pixels."""
    step = max(1, len(pixels) // height)
    rows = b"".join(b"\0" + pixels[at : at + step] for at in range(0, len(pixels), step))
    header = struct.pack(">IIBB3x", width, height, bits, (3, 0, 4, 2, 6)[channels])
    parts = (chunk(b"IHDR", header), before, chunk(b"IDAT", zlib.compress(rows)), after)
    return b"\x89PNG\r\n\x1a\n" + b"".join(parts) + chunk(b"IEND", b"")


def chunks_of(file):
    found, at = {}, 8
    while at < len(file):
        length, kind = struct.unpack_from(">I4s", file, at)
        found[kind] = file[at + 8 : at + 8 + length]
        at += length + 12
    return found


def directory(tags, order="<"):
    """Exif data. A value is a 16-bit number, or bytes."""
    entries = data = b""
    for tag, value in sorted(tags.items()):
        if isinstance(value, int):
            entries += struct.pack(f"{order}HHIH2x", tag, 3, 1, value)
        else:
            entries += struct.pack(f"{order}HHII", tag, 7, len(value), 8 + len(data))
            data += value
    start = (b"II" if order == "<" else b"MM") + struct.pack(f"{order}HI", 42, 8 + len(data))
    return start + data + struct.pack(f"{order}H", len(tags)) + entries + bytes(4)


def with_segment(jpeg, code, data):
    return jpeg[:2] + struct.pack(">BBH", 0xFF, code, len(data) + 2) + data + jpeg[2:]


class ImageTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("rgb.ppm", noise(3))
        self.write("grey.pgm", noise(1))
        self.write("deep.ppm", noise(3, 65535))

    def output_of(self, script):
        self.shell(f"({script}) > .output")
        return self.read(".output")

    def there_and_back(self, source, ending="png"):
        self.succeed("image", "--in", source, "--out", f"secret.{ending}", *PASS)
        self.succeed("image", "--decrypt", "--in", f"secret.{ending}", "--out", "back.png", *PASS)

    def rejects(self, data, text, *options, out="out.png"):
        self.write("in", data)
        self.assert_one_line(
            self.rc1000("image", "--in=in", "--out", out, *(options or PASS)), 2, text
        )
        self.assertNotIn(out, self.files())

    def in_place(self, name, data):
        """Encrypts and decrypts one file, and returns it. Nothing is reported as left out."""
        self.write(name, data)
        for options in ((), ("--decrypt",)):
            result = self.succeed("image", "--in", name, "--out", name, *options, *FAST, *PASS)
            self.assertNotIn(b"metadata", result.stderr)
        return self.read(name)


class Images(ImageTest):
    def test_every_input_format_round_trips_exactly(self):
        for make, read in (
            ("pnmtopng rgb.ppm", "pngtopam"),
            ("pnmtopng -interlace grey.pgm", "pngtopam"),
            ("pnmtopng deep.ppm", "pngtopam"),
            ("pamdepth 1 rgb.ppm | pamdepth 255 | pnmtopng", "pngtopam"),  # a palette
            ("pamdepth 3 grey.pgm | pnmtopng", "pngtopam"),
            ("pamdepth 1 rgb.ppm | ppmtobmp", "bmptopnm"),
            ("pamdepth 1 rgb.ppm | ppmtobmp -os2", "bmptopnm"),
            ("pamdepth 1 grey.pgm | ppmtobmp -os2", "bmptopnm"),
            ("pamdepth 5 rgb.ppm | ppmtobmp -bpp 8", "bmptopnm"),
            ("ppmtobmp -bpp 24 rgb.ppm", "bmptopnm"),
            ("ppmtobmp -os2 -bpp 24 rgb.ppm", "bmptopnm"),
            ("pnmtojpeg rgb.ppm", "jpegtopnm"),
            ("pnmtojpeg -progressive grey.pgm", "jpegtopnm"),
            ("cat deep.ppm", "cat"),
            ("echo P2 2 1 1 0 1", "cat"),
            ("pamdepth 1000 deep.ppm", "cat"),
            ("pamdepth 15 rgb.ppm", "cat"),
            ("pnmtoplainpnm rgb.ppm | sed 's/$/\\r/; 1a# a comment'", "cat"),
        ):
            with self.subTest(make):
                self.write("in", self.output_of(make))
                self.there_and_back("in")
                alike = "ppmtoppm | pamdepth 65535"
                expected = self.output_of(f"{read} in | {alike}")
                self.assertEqual(self.output_of(f"pngtopam back.png | {alike}"), expected)
                self.assertNotEqual(self.output_of(f"pngtopam secret.png | {alike}"), expected)

    def test_unusual_bmp_headers_are_read_or_rejected(self):
        v3 = struct.pack("<4I", 0xFF00, 0xFF0000, 0xFF000000, 0xFF)
        for data, pixels in (
            (bmp(32, 0, b"", b"\3\2\1\0\6\5\4\0"), [4, 5, 6, 1, 2, 3]),
            (bmp(24, 0, b"ga", b"\3\2\1\0\6\5\4\0", height=-2), [1, 2, 3, 4, 5, 6]),
            # The library widens 5 and 6 bits with zeros: 0xF800 // 257 and 0xFC00 // 257.
            (bmp(16, 0, b"", b"\0\x7c\0\0\x1f\0\0\0"), [0, 0, 247, 247, 0, 0]),
            (
                bmp(16, 3, struct.pack("<3I", 0xF800, 0x7E0, 0x1F), b"\xe0\7\0\0" * 2),
                [0, 251, 0] * 2,
            ),
            (bmp(32, 3, v3, b"\x09\1\2\3" * 2, info=56), [1, 2, 3, 9] * 2),
            (bmp(32, 0, b"", b"\3\2\1\0\6\5\4\7"), [4, 5, 6, 7, 1, 2, 3, 0]),
        ):
            self.write("in", data)
            self.there_and_back("in")
            read = "pngtopam -alphapam" if len(pixels) == 8 else "pngtopam"
            self.assertEqual(list(self.output_of(f"{read} back.png")[-len(pixels) :]), pixels)
        self.rejects(bmp(32, 3, v3, bytes(8), -2, 56), "BMP image that cannot be read")
        self.rejects(bmp(8, 0, bytes(8), b"\2\0\0\0" * 2), "BMP image that cannot be read")

    def test_files_that_graphicsmagick_misreads_are_rejected(self):
        self.rejects(b"P5\r\n2 1\r\n255\r\nAB\r\n", "CR LF line endings")
        self.rejects(b"P5\n# first\n2 1\n255# last\nAB", "ends in a comment")
        self.rejects(self.output_of("pamdepth 1 grey.pgm"), "largest sample is 1")

    def test_alpha_is_kept_and_is_encrypted_too(self):
        for colour in ("rgb.ppm", "grey.pgm"):
            self.shell(
                f"pamflip -lr grey.pgm > mask; pnmtopng -force -alpha=mask {colour} > in.png"
            )
            self.there_and_back("in.png")
            self.assertEqual(self.output_of("pngtopam back.png"), self.read(colour))
            self.assertEqual(self.output_of("pngtopam -alpha back.png"), self.read("mask"))
            self.assertNotEqual(self.output_of("pngtopam -alpha secret.png"), self.read("mask"))

    def test_each_output_format_can_be_viewed_and_keeps_the_salt(self):
        for source, ending, viewer in (
            ("rgb.ppm", "BMP", "bmptopnm"),
            ("deep.ppm", "ppm", "pamtopnm"),
            ("grey.pgm", "pgm", "pamtopnm"),
        ):
            self.there_and_back(source, ending)
            self.assertEqual(self.output_of("pngtopam back.png"), self.read(source))
            self.assertEqual(
                len(self.output_of(f"{viewer} secret.{ending}")), len(self.read(source))
            )

    def test_pixels_match_openssl_counter_mode_on_every_device(self):
        count = 3 * WIDTH * HEIGHT
        for device in ("fpga", "gpu", "cpu,fpga"):
            self.succeed("image", "--in=rgb.ppm", "--out=secret.png", *CIPHER, "--device", device)
            pixels = self.output_of("pngtopam secret.png")[-count:]
            self.assertEqual(pixels, openssl(noise(3)[-count:]))
        self.succeed("image", "--decrypt", "--in=secret.png", "--out=back.ppm", *CIPHER)
        self.assertEqual(self.read("back.ppm"), noise(3))
        longer = ("--key", "00" * 32, *CIPHER[2:])
        self.rejects(self.read("secret.png"), "a key of another size", "--decrypt", *longer)

    def test_key_derived_from_image_note_matches_openssl(self):
        count = WIDTH * HEIGHT
        self.write("plain", noise(1)[-count:])
        secret = self.output_of(
            "openssl enc -aes-256-ctr -iter 99 -S 00112233445566ff -pass pass:sesame -in plain"
        )
        note = b"# rc1000 aes-256-ctr pbkdf2-sha256 iter=99 salt=00112233445566ff\n"
        self.write("secret.pgm", b"P5\n" + note + noise(1)[3:-count] + secret[-count:])
        self.succeed("image", "--decrypt", "--in=secret.pgm", "--out=back.pgm", *PASS)
        self.assertEqual(self.read("back.pgm"), noise(1))

    def test_the_exif_orientation_is_applied_in_every_format_that_has_it(self):
        deep = noise(3, 65535)[-6 * WIDTH * HEIGHT :]
        jpeg = self.output_of("pnmtojpeg rgb.ppm | tee plain.jpg")
        flips = (
            "-lr",
            "-r180",
            "-tb",
            "-xy",
            "-cw",
            "-xform=transpose,leftright,topbottom",
            "-ccw",
        )
        for orientation, flip in enumerate(flips, 2):
            exif = directory({274: orientation}, "<>"[orientation % 2])
            app1 = b"Exif\0\0" + exif
            for data, plain in (
                (with_segment(jpeg, 0xE1, app1), "jpegtopnm plain.jpg"),
                (png(deep, WIDTH, HEIGHT, bits=16, before=chunk(b"eXIf", exif)), "cat deep.ppm"),
                (png(deep, WIDTH, HEIGHT, bits=16, after=chunk(b"eXIf", exif)), "cat deep.ppm"),
            ):
                self.assertNotIn(b"eXIf", chunks_of(self.in_place("in.png", data)))
                expected = self.output_of(f"{plain} | pamflip {flip}")
                self.assertEqual(self.output_of("pngtopam in.png"), expected, orientation)

    def test_an_orientation_that_is_added_to_an_encrypted_image_does_not_change_decryption(self):
        self.there_and_back("rgb.ppm")
        secret = self.read("secret.png")
        self.write("secret.png", secret[:33] + chunk(b"eXIf", directory({274: 6})) + secret[33:])
        self.succeed("image", "--decrypt", "--in=secret.png", "--out=back.ppm", *PASS)
        self.assertEqual(self.read("back.ppm"), noise(3))

    def test_an_image_past_the_limit_is_rejected_from_its_header_alone(self):
        header = b"IHDR" + struct.pack(">IIBBBBB", 8193, 8192, 8, 2, 0, 0, 0)
        png = b"\x89PNG\r\n\x1a\n\0\0\0\x0d" + header + struct.pack(">I", zlib.crc32(header))
        huge = b"BM" + struct.pack("<IIIIiiHHI20x", 0, 0, 54, 40, 8193, -8192, 1, 24, 0)
        jpeg = bytearray(self.output_of("pnmtojpeg rgb.ppm"))
        struct.pack_into(">HH", jpeg, jpeg.index(b"\xff\xc0") + 5, 8192, 8193)
        for data in (png + chunk(b"IDAT", bytes(1 << 17)), huge, jpeg, b"P6 8193 8192 255 "):
            self.rejects(
                data, "in has 8193 x 8192 pixels, which is more than the limit of 67108864"
            )

    def test_a_file_that_is_truncated_or_not_an_image_is_rejected_by_name(self):
        for make in ("pnmtopng", "ppmtobmp -bpp 24", "pnmtojpeg", "cat", "pnmtoplainpnm"):
            whole = self.output_of(f"{make} rgb.ppm")
            for length in (9, len(whole) // 2, len(whole) - 30):
                self.rejects(whole[:length], "in is truncated")
        self.rejects(b"", "in is empty")
        for data in (b"GIF89a", b"II*\0", b"%!PS-Adobe-3.0\n", b"<svg></svg>", b"id=ImageMagick\n"):
            self.rejects(data, "is not a PNG, BMP, PPM, PGM or JPEG")
        self.rejects(b"P4 1 1 x", "PBM")
        self.rejects(b"P5 0 1 255 ", "PGM image that cannot be read")

    def test_requests_that_lose_pixels_or_salt_are_rejected(self):
        self.rejects(noise(3), "lossless", out="out.jpg")
        self.rejects(noise(1), "cannot hold 8-bit grey exactly", out="out.bmp")
        self.rejects(noise(3), "carries no salt", "--decrypt", *PASS)
        self.rejects(noise(3), "both name", "--report=in", *PASS)
        self.there_and_back("rgb.ppm", "ppm")
        secret = self.read("secret.ppm")
        self.rejects(secret, "is encrypted already")
        self.rejects(secret, "with a password", "--decrypt", *CIPHER)
        self.rejects(secret, "--iter 10000", "--decrypt", "--iter=5", *PASS)
        self.rejects(secret.replace(b"iter=", b"iter=99999"), "damaged", "--decrypt", *PASS)

    def test_report_has_three_images_and_only_ecb_leaks_flat_areas(self):
        name = "<b>&'flat.pgm"
        self.write(name, b"P5 256 64 255 " + bytes(256 * 64))
        self.succeed("image", "--in", name, "--out=secret.png", "--report=page.html", *PASS)
        page = self.read("page.html").decode()
        images = []
        for data in re.findall(r"base64,([^']*)", page):
            self.write("shown.png", base64.b64decode(data))
            images.append(self.output_of("pngtopam shown.png")[-256 * 64 :])
        self.assertEqual(images[1], self.output_of("pngtopam secret.png")[-256 * 64 :])
        blocks = [len({p[i : i + 16] for i in range(0, len(p), 16)}) for p in images]
        self.assertEqual(blocks, [1, 1024, 1])
        self.assertNotEqual(images[0], images[2])
        self.assertRegex(page, r"(?s)Entropy: 0\.000.*Entropy: 7\.9.*Processing")
        self.assertEqual(page.count("<polyline"), 3)
        self.assertNotRegex(page, "<b>&|sesame")


class Samples(ImageTest):
    def samples_in(self, name):
        """The layout that a PNG file's header states, and its samples."""
        width, height, bits, kind = struct.unpack_from(">IIBB", chunks_of(self.read(name))[b"IHDR"])
        channels = {0: 1, 4: 2, 2: 3, 6: 4}[kind]
        data = self.output_of(f"pngtopam {'-alphapam' * (channels % 2 == 0)} {name}")
        return channels, bits, data[-width * height * channels * bits // 8 :]

    def test_grey_opaque_or_black_ciphertext_keeps_channel_layout(self):
        for channels, bits, byte in itertools.product((1, 2, 3, 4), (8, 16), (b"\0", b"\xff")):
            secret = byte * (2 * channels * bits // 8)
            self.write("in.png", png(openssl(secret), 2, 1, channels, bits))
            endings = ["ppm"] * (channels % 2) + ["bmp"] * (channels >= 3 and bits == 8) + ["png"]
            for name in (f"secret.{ending}" for ending in endings):
                self.succeed("image", "--in=in.png", "--out", name, *CIPHER, *FAST)
                self.succeed("image", "--decrypt", "--in", name, "--out=back.png", *CIPHER, *FAST)
                self.assertEqual(self.samples_in("back.png"), (channels, bits, openssl(secret)))
            self.assertEqual(self.samples_in("secret.png"), (channels, bits, secret))

    def test_every_layout_that_the_first_release_encrypted_still_decrypts(self):
        note = chunk(b"tEXt", b"rc1000\0aes-128-ctr key")
        for channels, bits in itertools.product((1, 2, 3, 4), (8, 16)):
            plain = random.Random(bits).randbytes(WIDTH * HEIGHT * channels * bits // 8)
            self.write("old.png", png(openssl(plain), WIDTH, HEIGHT, channels, bits, note))
            self.succeed("image", "--decrypt", "--in=old.png", "--out=old.png", *CIPHER, *FAST)
            self.assertEqual(self.samples_in("old.png"), (channels, bits, plain))

    def test_image_over_one_million_pixels_wide_is_read_but_not_written_as_png(self):
        plain = random.Random(1).randbytes(1_000_001)
        wide = png(plain, len(plain), 1, channels=1)
        self.rejects(wide, "cannot be written as a PNG image of 1000001 x 1", *FAST, *PASS)
        self.assertTrue(self.in_place("wide.pgm", wide).endswith(plain))

    def test_a_transparent_colour_becomes_alpha(self):
        palette = chunk(b"PLTE", b"abcdef")
        for pixels, channels, bits, before, expected in (
            (b"abcdefabcdeg", 3, 16, chunk(b"tRNS", b"abcdef"), b"abcdef\0\0abcdeg\xff\xff"),
            (b"ab", 1, 8, chunk(b"tRNS", b"\0b"), b"a\xffb\0"),
            (b"abac", 1, 16, chunk(b"tRNS", b"ac"), b"ab\xff\xffac\0\0"),
            (b"\x12", 1, 4, chunk(b"tRNS", b"\0\2"), b"\x11\xff\x22\0"),
            (b"\0\1", 0, 8, palette + chunk(b"tRNS", b"x"), b"abcxdef\xff"),
        ):
            self.in_place("in.png", png(pixels, 2, 1, channels, bits, before))
            self.assertEqual(self.samples_in("in.png")[2], expected)
        keyed = png(b"abcabd", 2, before=chunk(b"tRNS", b"\0a\0b\0c"))
        self.rejects(keyed, "RGB PNG image with a transparent colour")

    def test_the_fourth_byte_of_a_bmp_pixel_is_alpha_unless_it_is_always_zero(self):
        back = self.in_place("in.bmp", bmp(32, 0, b"", b"cbaxfedy"))
        masks = struct.unpack_from("<4I", back, 54)
        self.assertEqual((masks, back[-8:]), ((0xFF0000, 0xFF00, 0xFF, 0xFF000000), b"cbaxfedy"))
        self.in_place("in.png", bmp(32, 0, b"", b"cba\0fed\0"))
        self.assertEqual(self.samples_in("in.png"), (3, 8, b"defabc"))

    def test_run_length_encoded_bmp_is_read(self):
        palette = b"aaa\0bbb\0ccc\0"
        # The bottom row is a run of 5. The top row is 3 literal pixels and a run of 2.
        for bits, compression, rows in (
            (8, 1, b"\5\1\0\0" + b"\0\3\2\1\0\0\2\2\0\1"),
            (4, 2, b"\5\x11\0\0" + b"\0\3\x21\0\2\x22\0\0\0\1"),
        ):
            data = bytearray(bmp(bits, compression, palette, rows))
            data[18], data[46] = 5, 3  # the width, and the number of colours
            self.in_place("in.png", data)
            self.assertEqual(self.samples_in("in.png"), (3, 8, b"cccbbbaaacccccc" + b"b" * 15))
            self.rejects(data[:-5], "in is truncated")


class Losses(ImageTest):
    def setUp(self):
        super().setUp()
        self.jpeg = self.output_of("pnmtojpeg rgb.ppm")

    def test_a_second_frame_or_image_is_rejected(self):
        control = struct.pack(">IIIIIHHBB", 0, 1, 1, 0, 0, 1, 10, 0, 0)
        second = chunk(b"fcTL", b"\0\0\0\1" + control[4:])
        second += chunk(b"fdAT", b"\0\0\0\2" + zlib.compress(b"\0def"))
        first = chunk(b"acTL", struct.pack(">II", 2, 0)) + chunk(b"fcTL", control)
        self.rejects(png(b"abc", before=first, after=second), "in has more than one frame")
        for one in (noise(3), self.output_of("pnmtoplainpnm grey.pgm")):
            self.rejects(one + one, "in has more than one image")

    def test_a_phone_photograph_gives_its_main_image(self):
        index = directory({0xB002: struct.pack("<I12xI12x", 0x20020002, 0x020002)})
        for data in (
            with_segment(self.jpeg, 0xE2, b"MPF\0" + index) + self.jpeg,
            self.jpeg[:-2] + bytes(40) + self.jpeg[-2:],
            self.with_odd_scan_header(),
        ):
            self.in_place("in.png", data)
            expected = self.output_of("pnmtojpeg rgb.ppm | jpegtopnm")
            self.assertEqual(self.output_of("pngtopam in.png"), expected)

    def with_odd_scan_header(self):
        """Some phones write 0 as the last coefficient of a sequential scan."""
        data = bytearray(self.jpeg)
        data[data.index(b"\xff\xda") + 12] = 0
        return data

    def test_a_colour_profile_is_kept_in_png_and_rejected_for_the_other_formats(self):
        header = struct.pack(">I4xI12s12x4s28x3I", 400, 2 << 24, b"mntrRGB XYZ ", b"acsp", *D50)
        profile = header.ljust(132, b"\0") + random.Random(2).randbytes(268)
        for data in (
            png(b"abc", before=chunk(b"iCCP", b"name\0\0" + zlib.compress(profile))),
            with_segment(self.jpeg, 0xE2, b"ICC_PROFILE\0\1\1" + profile),
        ):
            kept = chunks_of(self.in_place("in.png", data))[b"iCCP"]
            self.assertEqual(zlib.decompress(kept.split(b"\0\0", 1)[1]), profile)
            self.rejects(data, "out.ppm cannot hold the image's colour profile", out="out.ppm")
        srgb = chunk(b"sRGB", b"\0") + chunk(b"gAMA", struct.pack(">I", 45455))
        self.assertEqual(self.in_place("in.ppm", png(b"abc", before=srgb)), b"P6\n1 1\n255\nabc")

    def test_the_resolution_is_kept(self):
        resolution = struct.pack(">IIB", 11800, 5900, 1)
        data = png(b"abc", before=chunk(b"pHYs", resolution))
        self.assertEqual(chunks_of(self.in_place("in.png", data))[b"pHYs"], resolution)
        self.assertEqual(
            struct.unpack_from("<II", self.in_place("in.bmp", data), 38), (11800, 5900)
        )

    def test_metadata_is_reported_and_left_out_and_is_never_lost_in_place(self):
        private = b"private place"
        exif = directory({270: private, 274: 1})
        for data, name in (
            (with_segment(self.jpeg, 0xE1, b"Exif\0\0" + exif), "Exif data"),
            (
                with_segment(self.jpeg, 0xE1, b"http://ns.adobe.com/xap/1.0/\0" + private),
                "XMP data",
            ),
            (with_segment(self.jpeg, 0xED, b"Photoshop 3.0\0" + private), "IPTC data"),
            (with_segment(self.jpeg, 0xFE, b"Adobe " + private), "comments"),
            (png(b"abc", after=chunk(b"eXIf", exif)), "Exif data"),
            (png(b"abc", after=chunk(b"tEXt", b"Title\0" + private)), "text"),
            (png(b"abc", after=chunk(b"iTXt", b"Title\0\0\0\0\0" + private)), "text"),
            (
                png(b"abc", before=chunk(b"iTXt", b"XML:com.adobe.xmp\0\0\0\0\0" + private)),
                "XMP data",
            ),
            (png(b"abc", before=chunk(b"cICP", bytes([9, 16, 0, 1]))), "a cICP chunk"),
            (png(b"abc") + private, "data after the end of the image"),
            (png(b"abc", before=chunk(b"gAMA", struct.pack(">I", 100000))), "gamma"),
            (b"P5\n# " + private + b"\n1 1 255 x", "comments"),
        ):
            self.write("in.png", data)
            result = self.rc1000("image", "--in=in.png", "--out=./in.png", *PASS)
            self.assert_one_line(result, 2, f"in.png would be replaced, and lose {name};")
            self.assertEqual(self.read("in.png"), data)
            result = self.rc1000("image", "--in=in.png", "--out=out.png", *FAST, *PASS)
            self.assert_one_line(result, 0, f"leaves out this metadata of in.png: {name}\n")
            self.assertCountEqual(
                chunks_of(self.read("out.png")), [b"IHDR", b"tEXt", b"IDAT", b"IEND"]
            )
            self.assertNotIn(private, self.read("out.png"))

    def test_missing_pixels_are_an_error(self):
        scan = self.jpeg.index(b"\xff\xda")
        for data in (
            self.jpeg[:-99] + b"\xff\xd9",
            self.jpeg[:scan] + b"pad" + self.jpeg[scan:-99],
            self.with_odd_scan_header()[:-99],
            png(b"a", height=2, channels=1),
            png(b"\1", channels=0, before=chunk(b"PLTE", b"abc")),
        ):
            self.rejects(data, "image that cannot be read")

    def test_only_image_command_loads_graphicsmagick(self):
        def loads_it(*arguments):
            return (
                b"libGraphicsMagick" in self.succeed(*arguments, env={"LD_DEBUG": "files"}).stderr
            )

        self.assertFalse(loads_it("--version"))
        self.assertTrue(loads_it("image", "--in=rgb.ppm", "--out=out.png", *FAST, *PASS))

    def test_graphicsmagick_never_writes_pixels_to_temporary_file(self):
        self.write("large.pgm", b"P5 1000 1000 255 " + bytes(1000 * 1000))
        limits = {"MAGICK_LIMIT_MEMORY": "1MB", "MAGICK_TMPDIR": str(self.folder)}
        result = self.rc1000("image", "--in=large.pgm", "--out=out.png", *FAST, *PASS, env=limits)
        self.assert_one_line(result, 1, "memory")
