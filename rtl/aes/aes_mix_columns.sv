// MixColumns on the whole state, for the cores that use it in every cycle.
module aes_mix_columns (
    input  logic [127:0] state_i,
    output logic [127:0] state_o
);

  `include "aes_mix_column.svh"

  for (genvar c = 0; c < 4; c++) begin : g_column
    assign state_o[32*c+:32] = mix_column(state_i[32*c+:32]);
  end

endmodule
