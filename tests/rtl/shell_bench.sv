// A short test of the whole AES design for an event-driven, four-state simulator. Everything starts
// unknown. A run is interrupted by the reset command, and then each lane encrypts NIST SP 800-38A, F.5.1.
module shell_bench;

  localparam logic [127:0] Key = 128'h2b7e151628aed2a6abf7158809cf4f3c;
  localparam logic [127:0] Counter = 128'hf0f1f2f3f4f5f6f7f8f9fafbfcfdfeff;
  localparam logic [511:0] Plaintext = {
    256'h6bc1bee22e409f96e93d7e117393172a_ae2d8a571e03ac9c9eb76fac45af8e51,
    256'h30c81c46a35ce411e5fbc1191a0a52ef_f69f2445df4f9b17ad2b417be66c3710
  };
  localparam logic [511:0] Ciphertext = {
    256'h874d6191b620e3261bef6864990db6ce_9806f66b7970fdff8617187bb9fffdff,
    256'h5ae4df3edbd5d35e5b4f09020db03eab_1e031dda2fbe03d1792170a0f3009cee
  };

  logic mclk_i = 1'b0, vclk_i = 1'b0, rst_ni = 1'b0;
  logic control_valid_i = 1'b0, status_ready_i = 1'b0, gpo_i = 1'b0;
  logic control_ready_o, status_valid_o, gpi_o, idle_o;
  logic [7:0] control_data_i, status_data_o;
  logic [3:0] bank_req_o, bank_gnt_i, sram_en_o, sram_we_o;
  logic [15:0] sram_be_o;
  logic [75:0] sram_addr_o;
  logic [127:0] sram_wdata_o, sram_rdata_i;

  shell_top u_fpga (.*);

  initial forever #30 mclk_i = !mclk_i;
  initial forever #13 vclk_i = !vclk_i;

  // The first 16 words of each bank, with the first byte at the top as in the vectors.
  logic [2047:0] banks;

  always @(posedge mclk_i) bank_gnt_i <= bank_req_o;

  always @(negedge mclk_i) begin
    sram_rdata_i <= 'x;
    for (int n = 0; n < 4; n++) begin
      if (rst_ni && sram_en_o[n] !== 1'b0) begin
        assert (bank_gnt_i[n] && sram_addr_o[19*n+:19] < 16 && &sram_be_o[4*n+:4])
        else $fatal(1, "a stray access to bank %0d", n);
        for (int i = 0; i < 4; i++) begin
          logic [10:0] at;
          at = 11'(place(n, i));
          if (sram_we_o[n]) banks[at+:8] <= sram_wdata_o[32*n+8*i+:8];
          else sram_rdata_i[32*n+8*i+:8] <= banks[at+:8];
        end
      end
    end
  end

  function automatic int place(input int bank, input int offset);
    place = 512 * bank + 8 * (63 - 4 * 32'(sram_addr_o[19*bank+:19]) - offset);
  endfunction

  // Sends the last `count` bytes of `bytes`. The host drives its signals at falling edges.
  task automatic send(input logic [159:0] bytes, input int count);
    for (int i = count - 1; i >= 0; i--) begin
      {control_valid_i, control_data_i} = {1'b1, bytes[8*i+:8]};
      while (control_ready_o !== 1'b1) @(negedge mclk_i);
      @(negedge mclk_i) control_valid_i = 1'b0;
    end
  endtask

  task automatic receive(input logic [7:0] expected);
    status_ready_i = 1'b1;
    while (status_valid_o === 1'b0) @(negedge mclk_i);
    assert (status_data_o === expected)
    else $fatal(1, "the status byte is %h, not %h", status_data_o, expected);
    @(negedge mclk_i) status_ready_i = 1'b0;
  endtask

  task automatic start_all;
    send({24'h0, 8'h10, Key}, 17);
    for (int n = 0; n < 4; n++) send({8'h20 + 8'(n), Counter, 24'h04_00_00}, 20);
    banks = {4{Plaintext}};
    send(160'h3f, 1);
  endtask

  initial begin
    repeat (16) @(negedge mclk_i);
    rst_ni = 1'b1;
    send(160'h01, 1);
    for (int i = 4; i >= 0; i--) receive(8'(40'h01_01_01_04_07 >> 8 * i));

    start_all();
    repeat (30) @(negedge mclk_i);
    assert (gpi_o === 1'b1) else $fatal(1, "the lanes are not busy");
    send(160'h05, 1);
    receive(8'h05);

    start_all();
    receive(8'h8f);
    assert (banks === {4{Ciphertext}}) else $fatal(1, "the banks hold %h", banks);
    repeat (4) @(negedge mclk_i);
    assert ({bank_req_o, gpi_o, idle_o} === 6'b000001) else $fatal(1, "the design is not idle");
    $display("passed");
    $finish;
  end

  initial #100000 $fatal(1, "timed out");

endmodule
