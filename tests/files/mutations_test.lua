-- libFuzzer's changes to bytes seldom leave valid JSON or XML. These changes always do.
local bt = require("tickwood")
local json = require("tickwood.json")
local program = require("support.program")
local random_tree = require("support.random_tree")
local spec = require("support.spec")
local values = require("tickwood.files.values")

local report = print
local check = require("fuzz.files_fuzz")
local ROUNDS = tonumber(os.getenv("TICKWOOD_MUTATIONS")) or 150

local ODD = json.decode([=[
  [null, true, false, 0, -1, 2.5, 1e300, "", "x", "\u0000", "$price", "{a}", [], {}, [null], [false],
   [[1]], ["x", 1], {"leaf": 1}, {"leaf": "f"}, {"name": 1}, {"tree": []}, {"type": "Idle"}]
]=])
local FIELDS = values.keys(values.set([[
  args child children input output name type leaf tree when chance modifiers ports path title root
  properties params states value
]]))

local function slots(value, found)
  for _, key in ipairs(values.keys(value)) do
    found[#found + 1] = { value, key }
  end
  for index = 1, #value do
    found[#found + 1] = { value, index }
  end
  return found
end

local function mutate(document, random)
  local all = slots(document, {})
  for _, slot in ipairs(all) do
    if type(slot[1][slot[2]]) == "table" then
      slots(slot[1][slot[2]], all)
    end
  end
  local target, donor = random:pick(all), random:pick(all)
  local key = type(target[2]) == "string" and random:percent(30) and random:pick(FIELDS)
    or target[2]
  local value = random:percent(40) and donor[1][donor[2]] or random:pick(ODD)
  target[1][key] = json.decode(json.encode(value))
end

local function quietly(text)
  rawset(_G, "print", function() end)
  local ok, message = pcall(check, text)
  rawset(_G, "print", report)
  assert(ok, not ok and tostring(message) .. "\nin " .. text)
end

local function seed(name)
  return program.read(program.source .. "/tests/fuzz/seeds/files/" .. name)
end

for _, name in ipairs({
  "own.json",
  "behavior3.json",
  "editor.json",
  "editor_lua.json",
  "btcpp.xml",
}) do
  spec.test(
    "a value of the wrong type in " .. name .. " is refused or converts faithfully",
    function()
      local forms =
        { bt.Dump(bt.Parse(seed(name), nil, { stub = true })), name:find("json") and seed(name) }
      for round = 1, ROUNDS do
        local random = random_tree.random(round)
        local document = json.decode(random:pick(forms))
        for _ = 1, random:between(1, 2) do
          mutate(document, random)
        end
        quietly(json.encode(document))
      end
    end
  )
end

spec.test("a wrong attribute in XML is refused or converts faithfully", function()
  local odd =
    { "", "-1", "0", "1e99", "nan", "{}", "{@}", "{=}", "{a}", "S", "M", "true", "a := a" }
  for round = 1, ROUNDS do
    local random = random_tree.random(round)
    quietly((seed("btcpp.xml"):gsub('"[^"]*"', function()
      return random:percent(6) and '"' .. random:pick(odd) .. '"' or nil
    end)))
  end
end)
