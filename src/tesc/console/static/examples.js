// Texts to start from, by task.

export const EXAMPLES = {
  sentiment: [
    {
      name: "Film",
      text: "I saw it on a rainy Tuesday with my brother. The plot is thin, but the actors are wonderful and I loved every minute.",
    },
    {
      name: "Restaurant",
      text: "We booked a table for four on Saturday. The soup was cold, the waiter was rude, and we will never go back.",
    },
    {
      name: "Product",
      text: "I bought this blender in March for my morning smoothies. It isn’t exactly quiet, but it crushes ice beautifully.",
    },
  ],
  qa: [
    {
      name: "The milk",
      text: "Mary picked up the milk. John went to the kitchen. Mary travelled to the garden. John grabbed the apple. Sandra moved to the office.",
      question: "Where is the milk?",
    },
    {
      name: "New names",
      text: "Priya picked up the wrench. Omar went to the kitchen. Priya walked to the server room. Omar grabbed the apple. Mei moved to the garden.",
      question: "Where is the wrench?",
    },
    {
      name: "Who has it",
      text: "Mary took the milk. Fred went to the office. Mary gave the milk to Fred. Bill travelled to the hallway.",
      question: "Who received the milk?",
    },
    {
      name: "Deduction",
      text: "Mice are afraid of cats. Sheep are afraid of wolves. Gertrude is a sheep. Emily is a mouse.",
      question: "What is Gertrude afraid of?",
    },
  ],
  reading: [
    {
      name: "Lighthouse",
      text: "The lighthouse stands on a granite reef north of the harbour. It was built in 1874 after two ships sank there in one winter. Three keepers lived in the tower until the lamp was automated in 1962. Today the building houses a weather station, and visitors may climb it in summer.",
      question: "When was the lamp automated?",
    },
  ],
};
