-- The time and the peak of memory that the largest files take, each in a process of its own. It
-- needs Linux, about 1.5 GiB and a minute.
local bt = require("tickwood")
local samples = dofile((arg[0]:gsub("peaks%.lua$", "samples.lua")))

if arg[1] then
  local start = os.clock()
  local ok, tree = pcall(bt.Load, arg[1], samples.leaves)
  local seconds = os.clock() - start
  assert(ok or tree:find("the limit of"), tree)
  collectgarbage()
  collectgarbage()
  local status = assert(io.open("/proc/self/status")):read("*a")
  local kept = ("%.0f + %.0f"):format(collectgarbage("count") / 1024, bt.Memory() / 2 ^ 20)
  print(
    ("%.1f | %.0f | %s |"):format(
      seconds,
      status:match("VmHWM:%s*(%d+)") / 1024,
      ok and kept or "refused"
    )
  )
  return
end

local function report(name, text)
  local path = os.tmpname()
  local file = assert(io.open(path, "wb"))
  file:write(text)
  file:close()
  io.write(("| %s | %.0f | "):format(name, #text / 2 ^ 20))
  io.flush()
  os.execute(("'%s' '%s' '%s'"):format(arg[-1], arg[0], path))
  os.remove(path)
  collectgarbage()
end

local function own(root)
  return '{"tickwood": 1, "root": ' .. root .. "}"
end

local function xml(root)
  return '<root BTCPP_format="4"><BehaviorTree>' .. root .. "</BehaviorTree></root>"
end

print("| File | MiB | s | Peak, MiB | Kept by Lua + the engine, MiB |\n|---|---|---|---|---|")
local format = samples.formats[2]
report("900,000 plain nodes of XML", format.text(900000, format.plain))
format = samples.formats[4]
report("900,000 mixed nodes of behavior3editor", format.text(900000, format.mixed))
report(
  "3.5 million nodes of XML",
  xml("<Sequence>" .. ("<AlwaysSuccess/>"):rep(3500000) .. "</Sequence>")
)
local group = '{"type":"Race","children":[' .. ('{"type":"Idle"},'):rep(1000) .. "]},"
report("3.5 million nodes of JSON", own('{"type":"Race","children":[' .. group:rep(3500) .. "]}"))
local numbers = "[" .. ("1,"):rep(29900000) .. "]"
report("30 million numbers that no node uses", own('{"type":"Idle","comment":' .. numbers .. "}"))
report(
  "30 million numbers as a Set's value",
  own('{"type":"Set","key":"k","value":' .. numbers .. "}")
)
local statements = {}
for index = 1, 210000 do
  statements[index] = "a:=" .. index
end
report(
  "A script of 210,000 statements",
  xml('<Script code="' .. table.concat(statements, ";") .. '"/>')
)
