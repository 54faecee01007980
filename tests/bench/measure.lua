-- Timing and reporting, for every benchmark.
local bt = require("tickwood")

local measure = { luajit = rawget(_G, "jit") ~= nil, void = false }

measure.rounds = tonumber(os.getenv("TICKWOOD_BENCH_ROUNDS")) or 7

function measure.collect()
  -- An object with a finalizer takes two cycles, and a board outlasts its agent by one.
  for _ = 1, 3 do
    collectgarbage()
  end
end

-- The bytes in use, by Lua and by the engine.
function measure.bytes()
  return collectgarbage("count") * 1024 + bt.Memory()
end

-- The processor time of a call, in seconds, and what it returned.
function measure.time(body, ...)
  local began = os.clock()
  local result = body(...)
  return os.clock() - began, result
end

local function median(values)
  table.sort(values)
  return (values[math.floor((#values + 1) / 2)] + values[math.ceil((#values + 1) / 2)]) / 2
end

-- Runs each row in turn, several times over, so that a busy moment does not fall on one of them.
-- A row's `run` returns a cost and a checksum. The row gets `costs`, by round, and their `median`.
function measure.interleave(rows, rounds)
  for round = 1, math.min(rounds or math.huge, measure.rounds) do
    for _, row in ipairs(rows) do
      measure.collect()
      local cost, checksum = row.run()
      row.costs, row.checksum = row.costs or {}, checksum
      row.costs[round] = cost
      row.median = median({ (table.unpack or unpack)(row.costs) })
      local expected = row.expected or (row.agrees_with or row).checksum
      if checksum ~= expected then
        measure.void = true
        print(("VOID: %s gave %s, not %s"):format(row.name, tostring(checksum), tostring(expected)))
      end
    end
  end
end

-- The median, over the rounds, of a row's cost as a multiple of another's in the same round.
function measure.times(row, base)
  local ratios = {}
  for round = 1, math.min(#row.costs, #base.costs) do
    ratios[round] = row.costs[round] / base.costs[round]
  end
  return median(ratios)
end

function measure.heading(text)
  print(("\n%s"):format(text))
end

function measure.line(name, figure, unit, remark)
  local text = ("  %-40s %10.1f %-6s %s"):format(name, figure, unit, remark or "")
  print((text:gsub(" +$", "")))
  io.stdout:flush()
end

function measure.verdict(met, target)
  return ("(target %s: %s)"):format(target, met and "met" or "MISSED")
end

-- Words a row's cost as a multiple of another's. `limit` is the target, if there is one.
function measure.ratio(row, base, limit)
  local ratio = measure.times(row, base)
  local text = ("%.2fx %s"):format(ratio, base.name)
  return limit and text .. " " .. measure.verdict(ratio <= limit, limit .. "x") or text
end

return measure
