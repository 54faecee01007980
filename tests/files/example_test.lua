local program = require("support.program")
local spec = require("support.spec")

spec.test("the miner digs, hides, sells and retires", function()
  local script = program.quote(program.source .. "/examples/json/miner.lua")
  local output = program.shell(program.lua .. " " .. script)
  spec.contains(
    output,
    " 1 s: swing the pick, with 0 ore and 0 gold",
    " 4 s: take cover, with 1 ore and 0 gold",
    "walk to town, with 2 ore and 10 gold",
    "The miner retires with 20 gold."
  )
end)
