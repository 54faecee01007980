-- What a PickBest chose, and why.
local printable = require("tickwood.base.printable")
local values = require("tickwood.inspect.explain.values")

local function is_scored(record)
  return record.number == record.number
end

local function item_name(record)
  local is_nameless = type(record.value) == "table" and not record.value.name
  return is_nameless and record.type == "item" and ("item %d"):format(record.detail)
    or values.show(record.value)
end

local function item_line(node, item)
  local reads = {}
  for _, read in ipairs(item.reads) do
    reads[#reads + 1] = printable.line(read.expression or "") ~= node.operand and read or nil
  end
  local record, with = item.record, values.list(reads)
  local score = is_scored(record) and "scored " .. printable.number(record.number) or "was left out"
  return ("%s %s%s"):format(item_name(record), score, with == "" and "" or ", with " .. with)
end

---What follows the name and verb of a PickBest that has chosen. Each item has a line of its own.
---@param facts tickwood.Facts
---@param number integer
---@return string
return function(facts, number)
  local node, own = facts.nodes[number], facts:of(number)
  local pick, lines = own.pick, {}
  if pick.detail == 0 then
    return ", because its list was empty" .. facts:with(number, node)
  end
  local count = pick.detail == 1 and "its one item" or ("its %d items"):format(pick.detail)
  local chosen = pick
  for index, item in ipairs(own.items) do
    lines[index + 1] = item_line(node, item)
    chosen = chosen == pick and item.record.number == pick.number and item.record or chosen
  end
  local form = ", and chose %s from %s, with a score of %s"
  lines[1] = is_scored(pick)
      and form:format(item_name(chosen), count, printable.number(pick.number))
    or (", because the score left out %s%s"):format(pick.detail > 1 and "all " or "", count)
  if pick.detail > #own.items then
    lines[#lines + 1] = ("The trace keeps the scores of the first %d only"):format(#own.items)
  end
  return table.concat(lines, ".\n  ")
end
