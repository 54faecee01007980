-- help(), which prints entries of the node reference.
local bt = require("tickwood")
local description = require("tickwood.description")
local kinds = require("tickwood.kinds")
local printable = require("tickwood.printable")
local script = require("tickwood.cli.script")
local suggest = require("tickwood.suggest")

local INTRODUCTION = [[
Type Lua. The constructors need no `bt.`, and `_` is the last value.

  tree = Sequencer("lunch"):Add(Check("yen >= 500"), Wait(2))
  agent = tree:Spawn(nil, { blackboard = { yen = 300 } }):Trace(true)
  agent:Tick()
  agent                  draws it, as tree and agent.blackboard do
  agent:Explain()        says why
  help(Selector)         or help("When"), prints a reference entry

Tab completes, Ctrl-R searches the history, and Ctrl-C stops what runs.]]

-- It is installed beside the module; in a checkout it is under docs/.
local function reference()
  local folder = debug.getinfo(1, "S").source:match("^@(.*)repl[/\\]help%.lua$") or ""
  local text = script.contents(folder .. "nodes.md")
    or script.contents(folder .. "../../docs/nodes.md")
  return text or error("the reference is not installed; read docs/nodes.md in the source", 0)
end

local function entries()
  local by_name, lines, in_code = {}, nil, false
  for line in reference():gmatch("([^\r\n]*)\r?\n") do
    if line:find("^```") then
      in_code = not in_code
    elseif not in_code and line:find("^##?#? ") then
      lines = line:find("^### ") and { line:sub(5) } or nil
      for name in (lines and lines[1] or ""):gmatch("%u%w*") do
        by_name[name] = by_name[name] or lines
      end
    elseif lines then
      lines[#lines + 1] = in_code and line ~= "" and "    " .. line or line
    end
  end
  return by_name
end

local function name_of(subject)
  if type(subject) == "string" then
    return subject:match("[%w_]*$")
  elseif description.is_node(subject) then
    return subject.type or subject.kind
  end
  for _, scope in ipairs({ bt, require("tickwood.node").methods }) do
    for name, value in pairs(scope) do
      if rawequal(value, subject) then
        return name
      end
    end
  end
  return printable.value(subject, 0)
end

-- A function such as bt.Sleep is described under the node that uses it.
local function entry_that_mentions(by_name, name)
  for _, heading in ipairs(suggest.names(by_name)) do
    if table.concat(by_name[heading], " "):find("`bt." .. name .. "(", 1, true) then
      return by_name[heading]
    end
  end
  return nil
end

---@param ... any A constructor, a node, or a name.
return function(...)
  if select("#", ...) == 0 then
    print(INTRODUCTION)
    return
  elseif ... == nil then
    error('help was given nil; put the name in quotes, as in help("When")', 0)
  end
  local by_name, name = entries(), name_of(...)
  local lines = by_name[kinds.aliases[name] or name] or entry_that_mentions(by_name, name)
  if not lines then
    local hint = suggest.hint(name, by_name)
    local all = "; the entries are " .. table.concat(suggest.names(by_name), ", ")
    error(('there is no entry for "%s"%s'):format(name, hint ~= "" and hint or all), 0)
  end
  print((table.concat(lines, "\n"):gsub("%s+$", "")))
end
