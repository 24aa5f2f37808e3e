"""`rc1000 image`. Netpbm makes the inputs and reads the outputs."""

import base64
import random
import re
import struct
import zlib

from harness import CIPHER, ProgramTest, openssl

PASS = ("--pass", "pass:sesame")
WIDTH, HEIGHT = 37, 21


def noise(channels, most=255):
    header = f"P{5 if channels == 1 else 6}\n{WIDTH} {HEIGHT}\n{most}\n".encode()
    return header + random.Random(channels).randbytes(
        WIDTH * HEIGHT * channels * (1 + (most > 255))
    )


def bmp(bits, compression, between, rows, height=2, info=40):
    """One pixel wide. `between` lies after the first 40 bytes of the image's header."""
    fields = (0, 0, 54 + len(between), info, 1, height, 1, bits, compression)
    return b"BM" + struct.pack("<IIIIiiHHI20x", *fields) + between + rows


class Images(ProgramTest):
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

    def test_every_kind_of_input_comes_back_exactly(self):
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
            ("printf 'P5 2 1 255# comment\\nAB'", "cat"),
            ("ppmtobmp -bpp 24 rgb.ppm", "bmptopnm"),
            ("ppmtobmp -os2 -bpp 24 rgb.ppm", "bmptopnm"),
            ("pnmtojpeg rgb.ppm", "jpegtopnm"),
            ("pnmtojpeg -progressive grey.pgm", "jpegtopnm"),
            ("cat deep.ppm", "cat"),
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

    def test_headers_that_netpbm_does_not_write(self):
        v3 = struct.pack("<4I", 0xFF00, 0xFF0000, 0xFF000000, 0xFF)
        for data, pixels in (
            (bmp(32, 0, b"", b"\3\2\1\0\6\5\4\0"), [4, 5, 6, 1, 2, 3]),
            (bmp(24, 0, b"ga", b"\3\2\1\0\6\5\4\0", height=-2), [1, 2, 3, 4, 5, 6]),
            (bmp(16, 0, b"", b"\0\x7c\0\0\x1f\0\0\0"), [0, 0, 255, 255, 0, 0]),
            (
                bmp(16, 3, struct.pack("<3I", 0xF800, 0x7E0, 0x1F), b"\xe0\7\0\0" * 2),
                [0, 255, 0] * 2,
            ),
            (bmp(32, 3, v3, b"\x09\1\2\3" * 2, info=56), [1, 2, 3, 9] * 2),
            (b"P5\r\n2 1\r\n255\r\nAB\r\n", [65, 66]),
        ):
            self.write("in", data)
            self.there_and_back("in")
            read = "pngtopam -alphapam" if len(pixels) == 8 else "pngtopam"
            self.assertEqual(list(self.output_of(f"{read} back.png")[-len(pixels) :]), pixels)
        self.refuses(bmp(8, 0, bytes(8), b"\2\0\0\0" * 2), "not in its palette")
        self.refuses(bmp(8, 1, bytes(8), bytes(8)), "compressed BMP")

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

    def test_the_pixels_are_openssls_counter_mode_on_every_device(self):
        count = 3 * WIDTH * HEIGHT
        for device in ("fpga", "gpu", "cpu,fpga"):
            self.succeed("image", "--in=rgb.ppm", "--out=secret.png", *CIPHER, "--device", device)
            pixels = self.output_of("pngtopam secret.png")[-count:]
            self.assertEqual(pixels, openssl(noise(3)[-count:]))
        self.succeed("image", "--decrypt", "--in=secret.png", "--out=back.ppm", *CIPHER)
        self.assertEqual(self.read("back.ppm"), noise(3))
        longer = ("--key", "00" * 32, *CIPHER[2:])
        self.refuses(self.read("secret.png"), "a key of another size", "--decrypt", *longer)

    def test_a_stored_note_gives_the_key_as_openssl_derives_it(self):
        count = WIDTH * HEIGHT
        self.write("plain", noise(1)[-count:])
        secret = self.output_of(
            "openssl enc -aes-256-ctr -iter 99 -S 00112233445566ff -pass pass:sesame -in plain"
        )
        note = b"# rc1000 aes-256-ctr pbkdf2-sha256 iter=99 salt=00112233445566ff\n"
        self.write("secret.pgm", b"P5\n" + note + noise(1)[3:-count] + secret[-count:])
        self.succeed("image", "--decrypt", "--in=secret.pgm", "--out=back.pgm", *PASS)
        self.assertEqual(self.read("back.pgm"), noise(1))

    def test_a_photograph_is_turned_as_its_exif_data_says(self):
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
            order, mark = (("<", b"II"), (">", b"MM"))[orientation % 2]
            tiff = mark + struct.pack(f"{order}HIHHHIHHI", 42, 8, 1, 0x112, 3, 1, orientation, 0, 0)
            marker = b"\xff\xe1" + struct.pack(">H", len(tiff) + 8) + b"Exif\0\0" + tiff
            self.write("in.jpg", jpeg[:2] + marker + jpeg[2:])
            self.there_and_back("in.jpg")
            expected = self.output_of(f"jpegtopnm plain.jpg | pamflip {flip}")
            self.assertEqual(self.output_of("pngtopam back.png"), expected, orientation)

    def refuses(self, data, text, *options, out="out.png"):
        self.write("in", data)
        self.assert_one_line(
            self.rc1000("image", "--in=in", "--out", out, *(options or PASS)), 2, text
        )
        self.assertNotIn(out, self.files())

    def test_an_image_past_the_limit_is_refused_from_its_header_alone(self):
        header = b"IHDR" + struct.pack(">IIBBBBB", 8193, 8192, 8, 2, 0, 0, 0)
        png = b"\x89PNG\r\n\x1a\n\0\0\0\x0d" + header + struct.pack(">I", zlib.crc32(header))
        huge = b"BM" + struct.pack("<IIIIiiHHI20x", 0, 0, 54, 40, 8193, -8192, 1, 24, 0)
        jpeg = bytearray(self.output_of("pnmtojpeg rgb.ppm"))
        struct.pack_into(">HH", jpeg, jpeg.index(b"\xff\xc0") + 5, 8192, 8193)
        for data in (png + b"\0\0\0\0IDAT", huge, jpeg, b"P6 8193 8192 255 "):
            self.refuses(
                data, "in has 8193 x 8192 pixels, which is more than the limit of 67108864"
            )

    def test_a_file_that_is_cut_short_or_no_image_is_refused_by_name(self):
        for make in ("pnmtopng", "ppmtobmp -bpp 24", "pnmtojpeg", "cat", "pnmtoplainpnm"):
            whole = self.output_of(f"{make} rgb.ppm")
            for length in (9, len(whole) // 2, len(whole) - 30):
                self.refuses(whole[:length], "in is cut short")
        self.refuses(b"", "in is empty")
        self.refuses(b"GIF89a", "is not a PNG, BMP, PPM, PGM or JPEG")
        self.refuses(b"P4 1 1 x", "PBM")
        self.refuses(b"P5 0 1 255 ", "has no pixels")

    def test_what_would_lose_pixels_or_the_salt_is_refused(self):
        self.refuses(noise(3), "lossless", out="out.jpg")
        self.refuses(noise(1), "cannot hold 8-bit grey exactly", out="out.bmp")
        self.refuses(noise(3), "carries no salt", "--decrypt", *PASS)
        self.refuses(noise(3), "both name", "--report=in", *PASS)
        self.there_and_back("rgb.ppm", "ppm")
        secret = self.read("secret.ppm")
        self.refuses(secret, "is encrypted already")
        self.refuses(secret, "with a password", "--decrypt", *CIPHER)
        self.refuses(secret, "--iter 10000", "--decrypt", "--iter=5", *PASS)
        self.refuses(secret.replace(b"iter=", b"iter=99999"), "damaged", "--decrypt", *PASS)

    def test_the_page_has_three_pictures_and_only_ecb_keeps_a_flat_area_regular(self):
        name = "<b>&'flat.pgm"
        self.write(name, b"P5 256 64 255 " + bytes(256 * 64))
        self.succeed("image", "--in", name, "--out=secret.png", "--report=page.html", *PASS)
        page = self.read("page.html").decode()
        pictures = []
        for data in re.findall(r"base64,([^']*)", page):
            self.write("shown.png", base64.b64decode(data))
            pictures.append(self.output_of("pngtopam shown.png")[-256 * 64 :])
        self.assertEqual(pictures[1], self.output_of("pngtopam secret.png")[-256 * 64 :])
        blocks = [len({p[i : i + 16] for i in range(0, len(p), 16)}) for p in pictures]
        self.assertEqual(blocks, [1, 1024, 1])
        self.assertNotEqual(pictures[0], pictures[2])
        self.assertRegex(page, r"(?s)Entropy: 0\.000.*Entropy: 7\.9.*Processing")
        self.assertEqual(page.count("<polyline"), 3)
        self.assertNotRegex(page, "<b>&|sesame")
