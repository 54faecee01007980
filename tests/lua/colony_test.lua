-- Plays examples/colony, and audits it after every frame.
local program = require("support.program")
package.path = program.source .. "/examples/?.lua;" .. package.path
local Game = require("colony.game")
local Person = require("colony.people").Person
local bt = require("tickwood")
local saves = require("colony.saves")
local spec = require("support.spec")
local trees = require("colony.trees")

local test, equal = spec.test, spec.equal

local SEEDS = tonumber(os.getenv("TICKWOOD_SEEDS")) or 2

local LACKS = { Colonist = { token = true, attack = true }, Raider = { bed = true, chair = true } }

local function runs(agent, name)
  return not (LACKS[agent.actor.class] or {})[name] and agent:Status(name) == "running"
end

local function works_in(agent, name)
  return (agent:Running({ paths = true })[1] or ""):find("/" .. name .. "/", 1, true) ~= nil
end

local function add(counts, key, condition)
  if condition then
    counts[key] = (counts[key] or 0) + 1
  end
end

-- Whoever works below a Hold has the claim, and whoever has a claim runs its Hold. Around a
-- wind-down a Hold may run with no leaf at work, so the two are bounds.
local function audit_claims(game, seen)
  local least, most = {}, {}
  for person, agent in pairs(game.agents) do
    local bb = agent.blackboard
    add(least, bb.target, works_in(agent, "token"))
    add(most, bb.target, runs(agent, "token"))
    assert(not works_in(agent, "bed") or bb.bed.user == person, person.name .. " has no bed")
    assert(not works_in(agent, "chair") or bb.seat.user == person, person.name .. " has no chair")
    if person.seated then
      local is_there = bb.seat.user == person and person:distance(bb.seat) == 0
      assert(is_there, person.name .. " sits on nothing")
    end
  end
  for _, thing in pairs(game.things) do
    local attackers = thing.attackers or 0
    assert(attackers >= (least[thing] or 0), thing.id .. " is attacked without a token")
    assert(attackers <= math.min(2, most[thing] or 0), thing.id .. " has lost a token")
    seen.crowded = seen.crowded or attackers == 2 or nil
    if thing.user then
      local agent, is_bed = game.agents[thing.user], thing.class == "Bed"
      local is_held = agent and runs(agent, is_bed and "bed" or "chair")
      assert(
        is_held and agent.blackboard[is_bed and "bed" or "seat"] == thing,
        thing.id .. " is lost"
      )
      seen[thing.class] = true
    end
  end
end

-- A weapon that was raised, by someone who is no longer attacking, never came down.
local function count_cut_swings(game)
  local cut = 0
  for person, agent in pairs(game.agents) do
    if person.swinging and not runs(agent, "attack") then
      cut, person.swinging = cut + 1, false
    end
  end
  return cut
end

test("every bed, chair and token is held by one who runs its Hold, and no swing is cut", function()
  local seen = {}
  for seed = 1, SEEDS do
    local game = Game.new(3, seed)
    for _ = 1, 1500 do
      game:step()
      audit_claims(game, seen)
      equal(count_cut_swings(game), 0, "cut swings")
      for person, agent in pairs(game.agents) do
        seen[person.stun > 0 and "stunned" or agent:Running()[1] or ""] = true
        seen[agent:Interval() > 0 and "far" or "near"] = true
      end
    end
    game.world:Destroy()
    for _, thing in pairs(game.things) do
      equal({ thing.user, thing.attackers or 0 }, { nil, 0 }, thing.id)
    end
  end
  local wanted = "Bed Stool Rocker crowded stunned plan sleep rocking rising swinging aiming hiding"
  for word in (wanted .. " near far"):gmatch("%S+") do
    assert(seen[word], "the game never showed " .. word)
  end
end)

test("the same audit finds cut swings once they may be interrupted", function()
  local kept = trees.Raider
  local loose = bt.Sequencer():Add(bt.Method("raise_weapon"), bt.Wait(0.6), bt.Method("strike"))
  local token = bt.Hold(Person.take_token, Person.give_token):Add(loose:Name("attack"))
  trees.Raider = kept:Replace({ token = token })
  local game, cut = Game.new(3, 1), 0
  for _ = 1, 1500 do
    game:step()
    cut = cut + count_cut_swings(game)
  end
  trees.Raider = kept
  assert(cut > 0)
end)

-- All that a player could see, and each agent's place in its tree.
local function picture(game)
  local lines = { table.concat(game.story, "|") }
  for id, thing in pairs(game.things) do
    local fields = {}
    for key, value in pairs(thing) do
      local shown = type(value) == "number" and ("%.17g"):format(value)
        or type(value) == "table" and (value.id or #value)
      fields[#fields + 1] = key .. "=" .. (shown or tostring(value))
    end
    table.sort(fields)
    lines[#lines + 1] = id .. ": " .. table.concat(fields, " ")
  end
  table.sort(lines)
  for _, agent in ipairs(game.world:Agents()) do
    local running = table.concat(agent:Running({ paths = true }), " ")
    lines[#lines + 1] = ("%s %.17g %s"):format(agent.name, agent:Time(), running)
  end
  return lines
end

local function expect_same(game, pictures, last, note)
  while game.frame < last do
    game:step()
    local expected = pictures[game.frame]
    for index, line in ipairs(expected and picture(game) or {}) do
      equal(line, expected[index], ("%s, frame %d"):format(note, game.frame))
    end
  end
  audit_claims(game, {})
end

test("a loaded game goes on as the saved one did, in mid-game or in a new one", function()
  for seed = 1, SEEDS do
    local game, texts, pictures = Game.new(3, seed), {}, {}
    for frame = 1, 700 do
      game:step()
      pictures[frame] = frame % 20 == 0 and picture(game) or nil
      texts[frame] = frame <= 600 and frame % 23 == seed % 23 and saves.save(game) or nil
    end
    for frame = 600, 1, -1 do
      if texts[frame] then
        assert(not texts[frame]:find("[^ -~]"), "a save as text must be printable")
        local note = ("seed %d, saved at %d"):format(seed, frame)
        for _, loaded in ipairs({ game, Game.new(3, seed + 100) }) do
          saves.load(loaded, texts[frame])
          expect_same(loaded, pictures, frame + 100, note)
        end
      end
    end
  end
end)

test("a damaged save is refused, and the game goes on untouched", function()
  local game, twin = Game.new(1, 1), Game.new(1, 1)
  local text = saves.save(game)
  for frame = 1, 300 do
    game:step()
    twin:step()
    if frame == 150 then
      spec.raises(function()
        saves.load(game, text:sub(1, -20))
      end, "Restore")
    end
  end
  equal(picture(game), picture(twin))
end)

test("no tree of the colony gets a warning", function()
  for name, tree in pairs(trees) do
    equal(bt.Lint(tree), {}, name)
  end
end)

test("off a terminal, it draws the end of a minute in plain text", function()
  local main = program.quote(program.source .. "/examples/colony/main.lua")
  local output = program.shell(program.lua .. " " .. main)
  spec.contains(output, "60.0 s", "Soldier", "raiders come", "Quick-loaded")
  assert(not output:find("\27", 1, true))
end)

test("each block of the cookbook is part of the example", function()
  local function plain(text)
    return (("\n" .. text):gsub("\n +", "\n"))
  end
  local folder = program.quote(program.source .. "/examples/colony")
  local sources, count = plain(program.shell(("cat %s/*.lua"):format(folder))), 0
  for block in
    program.read(program.source .. "/docs/cookbook.md"):gmatch("```lua fragment\n(.-)```")
  do
    assert(sources:find(plain(block), 1, true), block)
    count = count + 1
  end
  assert(count > 0)
end)
