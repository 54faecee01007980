local bt = require("tickwood")
local helpers = require("save.helpers")
local program = require("support.program")
local samples = require("save.samples")
local spec = require("support.spec")

local equal = spec.equal

local function read(name)
  return program.read(("%s/tests/save/samples/%s.save"):format(program.source, name))
end

local function check_values(agent)
  local bb = agent.blackboard
  local bag = bb.bag
  equal({ bag[1], bag[2], bag[3], bag.weight, bb.motto }, { "rope", 2, false, 0.1, "a\0\255" })
  assert(bag.itself == bag and bag.foe == helpers.entity(7) and bb.target == bag.foe)
  equal(agent:Time(), 7)
end

local function future(subject, agents)
  local seen = {}
  for _, agent in ipairs(agents) do
    helpers.drain(agent)
  end
  for _ = 1, 60 do
    subject:Tick(0.5)
  end
  for index, agent in ipairs(agents) do
    seen[index] = { helpers.drain(agent), agent:Time(), agent:Status(), agent.blackboard.work }
  end
  return seen
end

for _, prefix in ipairs({ "v1-lua54", "v1-luajit" }) do
  spec.test(prefix .. ": the world opens, and goes on as if it had never been saved", function()
    local world, agents = samples.spawn()
    world:Restore(read(prefix .. "-world"), helpers.codec)
    check_values(agents[1])
    assert(agents[3].blackboard.bag == agents[1].blackboard.bag)
    equal(future(world, agents), future(samples.play()))
  end)

  spec.test(prefix .. ": so does the agent", function()
    local world, agents = samples.spawn()
    local _, played = samples.play()
    world.blackboard.stunned = true
    agents[1]:Restore(read(prefix .. "-agent"), helpers.codec)
    check_values(agents[1])
    equal(future(agents[1], { agents[1] }), future(played[1], { played[1] }))
  end)
end

for _, prefix in ipairs({ "v2-lua54", "v2-luajit" }) do
  spec.test(prefix .. ": a world in a wind-down opens, and goes on as if never saved", function()
    local game = require("save.samples_2")
    local world, agents = game.spawn()
    world:Restore(read(prefix .. "-world"), helpers.codec)
    equal({ agents[1]:Status("swing"), agents[2]:Interval() }, { "running", 1 })
    local seen = future(world, agents)
    equal(seen, future(game.play()))
    spec.contains(spec.show(seen), "hit at", "sheathe", "too slow", "heard", "rested", "eat at")
  end)
end

spec.test("both Luas write the same bytes for the same table", function()
  local agent = bt.Idle():Spawn(nil, { seed = 1, blackboard = { bag = { 7, 0.5, x = "y" } } })
  local bytes = { agent:Save():byte(1, -1) }
  for index, byte in ipairs(bytes) do
    bytes[index] = ("%02x"):format(byte)
  end
  local expected = {
    "895457530d0a1a0a 02000000 5800000000000000 00", -- the head, of an agent's save
    "01 03626167", -- strings
    "01 08 01 0302 0304 0302 030e 04000000000000e03f 060178 060179", -- objects
    "01 01 0c000000000000", -- trees
    "01 00 01 01 0700", -- boards
    "01 00 00 00 00 0000 e5050b101d169256 00 00", -- agents
    "1b9d5311",
  }
  equal(table.concat(bytes), (table.concat(expected):gsub(" ", "")))
end)

local function xor(a, b)
  local result, place = 0, 1
  for _ = 1, 32 do
    result = result + (a + b) % 2 * place
    a, b, place = math.floor(a / 2), math.floor(b / 2), place * 2
  end
  return result
end

local REMAINDERS = {}
for byte = 0, 255 do
  local sum = byte
  for _ = 1, 8 do
    sum = xor(math.floor(sum / 2), sum % 2 * 0xedb88320)
  end
  REMAINDERS[byte] = sum
end

local function sealed(text)
  local sum = 0xffffffff
  for at = 1, #text do
    sum = xor(REMAINDERS[xor(sum % 256, text:byte(at))], math.floor(sum / 256))
  end
  for _ = 1, 4 do
    text, sum = text .. string.char(255 - sum % 256), math.floor(sum / 256)
  end
  return text
end

spec.test("forged tables are refused as damaged, or come back as tables", function()
  local bag = { false, { helpers.entity(1) }, [0.5] = helpers.entity(1) }
  bag[bag] = bag
  local codec = { encode = helpers.codec.encode, decode = tostring }
  local agent = bt.Idle():Spawn(nil, { blackboard = { bag = bag } })
  local body, accepted = agent:Save(codec):sub(1, -5), 0
  for at = 21, #body do
    for _, byte in ipairs({ 0, 1, 2, 3, 4, 8 }) do
      local forged = sealed(body:sub(1, at - 1) .. string.char(byte) .. body:sub(at + 1))
      local ok, message = pcall(agent.Restore, agent, forged, codec)
      accepted = accepted + (ok and 1 or 0)
      assert(ok or message:find("the save is damaged"), message)
    end
  end
  assert(accepted > 50)
end)
