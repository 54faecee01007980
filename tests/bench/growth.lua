-- Runs each public operation at one and at ten times a size, and prints how much longer the second
-- took. 10 is linear, and 100 quadratic. An argument picks the operations whose names contain it.
local measure = require("bench.measure")
local operations = require("bench.operations")

-- Caches and the collector make a linear job take somewhat more than ten times as long.
local MOST_GROWTH = 25

local worst = 0
measure.heading("Growth: the time at ten times the size, over the time at the size")
for _, operation in ipairs(operations) do
  if operation.name:find(arg[1] or "", 1, true) then
    local times, ratios = {}, {}
    for round = 1, math.min(measure.rounds, 5) do
      for _, scale in ipairs({ 1, 10 }) do
        local work = operation.prepare(operation.size * scale)
        measure.collect()
        times[scale] = math.max(measure.time(work), 1e-6)
      end
      ratios[round] = times[10] / times[1]
    end
    table.sort(ratios)
    local growth = ratios[math.ceil(#ratios / 2)]
    worst = math.max(worst, growth)
    local remark = ("%d in %.1f ms"):format(operation.size * 10, times[10] * 1e3)
    measure.line(operation.name, growth, "x", remark)
  end
end
measure.line("the most", worst, "x", measure.verdict(worst <= MOST_GROWTH, MOST_GROWTH .. "x"))
