// Connects the window's 32-bit word to the data of a slave. On a wider bus the address selects the
// word. A narrower bus uses the word's low bytes.
module rc1000_byte_lanes #(
    parameter int Bytes = 4
) (
    /* verilator lint_off UNUSEDSIGNAL */
    input  logic [31:0] address_i,
    input  logic [ 3:0] enables_i,
    input  logic [31:0] wdata_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic [31:0] rdata_o,

    output logic [  Bytes-1:0] enables_o,
    output logic [8*Bytes-1:0] wdata_o,
    input  logic [8*Bytes-1:0] rdata_i
);

  if (Bytes > 4) begin : g_wide
    logic [$clog2(Bytes)-3:0] word;
    assign word = address_i[$clog2(Bytes)-1:2];
    assign enables_o = Bytes'(enables_i) << 4 * word;
    assign wdata_o = {(Bytes / 4) {wdata_i}};
    assign rdata_o = rdata_i[32*word+:32];
  end else begin : g_narrow
    assign enables_o = enables_i[Bytes-1:0];
    assign wdata_o = wdata_i[8*Bytes-1:0];
    assign rdata_o = 32'(rdata_i);
  end

endmodule
