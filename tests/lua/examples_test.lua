local program = require("support.program")
local spec = require("support.spec")

local test = spec.test

local function command(name)
  return program.lua .. " " .. program.quote(("%s/examples/%s.lua"):format(program.source, name))
end

for _, name in ipairs({ "hello", "lunch", "combat", "stealth", "duel", "villager" }) do
  test(name .. " prints its story", function()
    local expected = program.read(("%s/tests/lua/expected/%s.txt"):format(program.source, name))
    spec.equal(program.shell(command(name)), expected)
  end)
end

test("the boss uses its special attack only at half health or less, two turns in five", function()
  local fights = program.shell(("for seed in $(seq 60); do %s $seed; done"):format(command("boss")))
  local turns, chances, specials = 0, 0, 0
  for hp, move in fights:gmatch("(%d+) hp: the dragon uses ([%a ]+) for") do
    local eligible = tonumber(hp) <= 100 and move ~= "Last Roar"
    assert(eligible or move ~= "Inferno", "Inferno at " .. hp)
    turns, chances = turns + 1, chances + (eligible and 1 or 0)
    specials = specials + (move == "Inferno" and 1 or 0)
  end
  spec.equal({ turns, chances }, { 60 * 20, 60 * 9 })
  assert(math.abs(specials / chances - 0.4) < 0.08, specials)
end)

test("off a terminal, guards patrol, fight and flee in plain text, and the demo ends", function()
  local output = program.shell(command("guards"))
  spec.contains(
    output,
    "on patrol",
    "fights raider",
    "defeats raider",
    "flees",
    "is healed",
    "60.0 s"
  )
  assert(not output:find("\27", 1, true))
  spec.equal(program.shell(command("guards")), output)
end)
