// Gives RGBA pixels a sepia tone, one in each clock. docs/gpu-tutorial.md compares it with sepia.cl.
// Bytes that do not fill a pixel, at the end of the frame, pass through unchanged.
module sepia (
    input  wire        clk,
    input  wire        rst,
    input  wire [31:0] s_axis_tdata,
    input  wire [ 3:0] s_axis_tkeep,
    input  wire        s_axis_tlast,
    input  wire        s_axis_tvalid,
    output wire        s_axis_tready,
    output reg  [31:0] m_axis_tdata,
    output reg  [ 3:0] m_axis_tkeep,
    output reg         m_axis_tlast,
    output reg         m_axis_tvalid,
    input  wire        m_axis_tready
);
  // The weights are in 256ths.
  function automatic [7:0] weighted(input [23:0] pixel, input [7:0] r, input [7:0] g, input [7:0] b);
    reg [16:0] sum;
    begin
      sum = 17'(pixel[7:0]) * 17'(r) + 17'(pixel[15:8]) * 17'(g) + 17'(pixel[23:16]) * 17'(b);
      weighted = sum[16] ? 8'd255 : 8'(sum >> 8);
    end
  endfunction

  wire [23:0] colour = s_axis_tdata[23:0];
  wire [31:0] toned = {
    s_axis_tdata[31:24],
    weighted(colour, 70, 137, 34),
    weighted(colour, 89, 176, 43),
    weighted(colour, 101, 197, 48)
  };

  assign s_axis_tready = !m_axis_tvalid || m_axis_tready;

  always @(posedge clk) begin
    if (s_axis_tready) begin
      m_axis_tdata  <= &s_axis_tkeep ? toned : s_axis_tdata;
      m_axis_tkeep  <= s_axis_tkeep;
      m_axis_tlast  <= s_axis_tlast;
      m_axis_tvalid <= s_axis_tvalid;
    end
    if (rst) m_axis_tvalid <= 1'b0;
  end
endmodule
