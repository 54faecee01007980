-- Stands in for your game's entity. Returns it, and its blackboard's first values.
return function()
  local boss = { dealt = 0, quiet = false }

  function boss:say(text)
    if not self.quiet then
      print(text)
    end
  end

  function boss:hit(verb, damage)
    self.dealt = self.dealt + damage
    self:say(("The ogre %s you for %d."):format(verb, damage))
  end

  return boss, { hp = 100, max_hp = 100 }
end
