local colony = require("bench.colony")
local footprint = require("bench.footprint")
local guard = require("bench.guard")
local spec = require("support.spec")
local village = require("bench.village")

local function checksum(form, route)
  return (select(2, guard.run(form, route, 1000, 100)))
end

spec.test("guard_baselines_give_the_checksum", function()
  spec.equal(checksum("if/else"), guard.CHECKSUMS[100])
  spec.equal(checksum("if/else with hooks"), guard.CHECKSUMS[100])
  spec.equal(checksum("combinators"), guard.CHECKSUMS[100])
end)

for _, form in ipairs({ "closures", "checks", "fields", "hooks" }) do
  for _, route in ipairs({ "each", "world", "traced" }) do
    spec.test(("guard_%s_%s_gives_the_checksum"):format(form, route), function()
      spec.equal(checksum(form, route), guard.CHECKSUMS[100])
    end)

    spec.test(("guard_%s_%s_makes_no_garbage"):format(form, route), function()
      spec.equal(footprint.garbage(form, route), 0)
    end)
  end
end

spec.test("guard_hooks_calls_as_many_hooks_as_its_baseline", function()
  local function calls(form)
    local crowd = guard.crowd(form, "world", 200)
    for _ = 1, 100 do
      crowd.sense()
      crowd.tick()
    end
    return crowd.hook_calls()
  end
  assert(calls("hooks") > 200)
  spec.equal(calls("hooks"), calls("if/else with hooks"))
end)

spec.test("a_village_counts_the_same_in_a_world_as_by_hand", function()
  local _, by_hand = village.run("each", 1000, 400)
  spec.contains(by_hand, "400 alarms")
  assert(not by_hand:find(" 0 steps"), by_hand)
  spec.equal(select(2, village.run("world", 1000, 400)), by_hand)
end)

spec.test("a_colony_does_the_same_with_and_without_shortcuts", function()
  local _, walked = colony.run(false, 50, 600)
  assert(walked ~= 0)
  spec.equal(select(2, colony.run(true, 50, 600)), walked)
end)
