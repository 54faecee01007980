-- The Valley benchmark: the game in examples/colony, with many villages.
package.path = os.getenv("TICKWOOD_SOURCE") .. "/examples/?.lua;" .. package.path
local Game = require("colony.game")
local measure = require("bench.measure")
local saves = require("colony.saves")

-- By now every village has been raided.
local WARM_UP = 300
local FRAMES, ROUNDS = 100, math.min(5, measure.rounds)

local function warm_game(villages, follows_camera)
  local game = Game.new(villages, 1)
  if not follows_camera then
    game.follow_camera = function() end
    for _, agent in ipairs(game.world:Agents()) do
      agent:SetInterval(0)
    end
  end
  for _ = 1, WARM_UP do
    game:step()
  end
  return game
end

-- The seconds of world:Tick for each agent in a frame.
local function play(game)
  local total, visits = 0, 0
  for _ = 1, FRAMES do
    game:update()
    total = total + measure.time(game.world.Tick, game.world, Game.FRAME)
    visits = visits + game.world:Count()
  end
  return total / visits
end

local function median(list)
  table.sort(list)
  return list[math.ceil(#list / 2)]
end

for _, villages in ipairs({ 30, 300 }) do
  local always, watched = warm_game(villages, false), warm_game(villages, true)
  local full, reduced, ratios, saving, loading, text = {}, {}, {}, {}, {}, ""
  for round = 1, ROUNDS do
    full[round], reduced[round] = play(always), play(watched)
    ratios[round] = reduced[round] / full[round]
    saving[round], text = measure.time(saves.save, watched)
    loading[round] = measure.time(saves.load, watched, text)
  end
  measure.heading(("Valley: %d villages, %d agents"):format(villages, always.world:Count()))
  measure.line("each agent, ticked in every frame", median(full) * 1e9, "ns")
  local ratio = ("%.2fx that"):format(median(ratios))
  measure.line("with rates that follow the camera", median(reduced) * 1e9, "ns", ratio)
  measure.line(
    "quick save",
    median(saving) * 1e3,
    "ms",
    ("%d KiB"):format(math.floor(#text / 1024))
  )
  measure.line("quick load", median(loading) * 1e3, "ms")
end
